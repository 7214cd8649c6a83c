package dev.baton.tck.spi;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.SENTINEL;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.spi.Probe.ECHO;
import static dev.baton.tck.spi.Probe.SERVICE_KEY;
import static dev.baton.tck.spi.Probe.bytes;
import static dev.baton.tck.spi.Probe.describe;
import static dev.baton.tck.spi.Session.LONG_TIMEOUT;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static dev.baton.tck.stage.Need.REAL_SERVER;

import dev.baton.spi.Administrator;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ReplicaWaiter;
import dev.baton.spi.ServerErrorException;
import dev.baton.tck.fault.Ending;
import dev.baton.tck.fault.ProxyLink.SeenCommand;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** The contracts of ReplicaWaiter, Administrator and MultiSlotCaller, tested with no client on top. */
public final class AbilityRules {
    private static final int MORE_REPLICAS_THAN_THERE_ARE = 99;

    @Rule(
            id = "SPI-41",
            needs = REAL_SERVER,
            on = {STANDALONE, CLUSTER},
            text =
                    "evalAndWait() sends WAIT on the connection of its script, and holds up no other call. Each gets its own reply or error. If the connection ends during the WAIT, the script may have run.")
    void waitsFollowTheirScripts(Stage stage) {
        stage.ability(ReplicaWaiter.class);
        Session session = Session.open(stage, LONG_TIMEOUT);
        CompletableFuture<List<Object>> refused =
                evalAndWait(session, "return redis.error_reply(ARGV[1])", "ERR as the rule asked", 0);
        List<CompletableFuture<List<Object>>> calls = IntStream.range(0, 5)
                .mapToObj(n -> evalAndWait(session, ECHO, "call " + n, 0))
                .toList();
        session.expectServerError("an evalAndWait() whose script failed", refused, "ERR as the rule asked");
        for (int n = 0; n < calls.size(); n++) {
            List<Object> reply = session.result("evalAndWait()", calls.get(n));
            if (!describe(reply).matches("\\[\"call " + n + "\", \\d+]")) {
                throw session.breach(
                        "answered evalAndWait() with " + describe(reply),
                        "delivered \"call " + n + "\", which its script returned, and then the number of replicas");
            }
        }
        waitInVain(session);
    }

    @Rule(
            id = "SPI-43",
            needs = REAL_SERVER,
            on = {STANDALONE, SENTINEL, CLUSTER},
            text =
                    "A MultiSlotCaller runs a call whose keys are in several slots. connectionNumber() stays the same while its connection lasts, and differs for the next. On a Cluster it is empty.")
    void numbersItsConnections(Stage stage) {
        stage.ability(MultiSlotCaller.class);
        Session session = Session.open(stage, LONG_TIMEOUT);
        Probe probe = session.probe();
        MultiSlotCaller caller = (MultiSlotCaller) probe.backend();
        OptionalLong first = caller.connectionNumber();
        if (stage.endpoint().topology() == CLUSTER) {
            if (first.isPresent()) {
                throw session.breach("gave a connection's number on a Cluster", "given none");
            }
            return;
        }
        List<byte[]> keys = List.of(bytes(probe.key("a")), bytes(probe.key("b")));
        session.result("a call on two slots", probe.backend().eval("return KEYS", keys, List.of()));
        if (first.isEmpty() || !first.equals(caller.connectionNumber())) {
            throw session.breach(
                    "gave " + first + " and then " + caller.connectionNumber() + " for one open connection",
                    "given the same number twice");
        }
        session.link().cut(Ending.RESET);
        probe.awaitService();
        if (caller.connectionNumber().isEmpty() || first.equals(caller.connectionNumber())) {
            throw session.breach(
                    "gave " + caller.connectionNumber() + " for the connection after " + first,
                    "given a new number, since the new connection may lead to other servers");
        }
    }

    @Rule(
            id = "SPI-44",
            needs = OWN_SERVER,
            text =
                    "A MultiSlotCaller finds its connection direct where the server accepts WAIT, and not where that is refused, as it is by a proxy. It finds that out anew for each connection, and keeps the connection.")
    void tellsAServerFromAProxy(Stage stage) {
        stage.ability(MultiSlotCaller.class);
        Session session = Session.open(stage, LONG_TIMEOUT);
        MultiSlotCaller caller = (MultiSlotCaller) session.probe().backend();
        requireDirect(session, caller, true);
        stage.server().command("ACL", "SETUSER", "default", "-wait");
        session.link().cut(Ending.RESET);
        session.probe().awaitService();
        requireDirect(session, caller, false);
    }

    private static void requireDirect(Session session, MultiSlotCaller caller, boolean expected) {
        OptionalLong connection = caller.connectionNumber();
        if (session.result("isDirect()", caller.isDirect()) != expected) {
            throw session.breach(
                    "gave " + !expected + " for isDirect() where WAIT is " + (expected ? "accepted" : "refused"),
                    "given " + expected);
        } else if (!connection.equals(caller.connectionNumber())) {
            throw session.breach("lost its connection in isDirect()", "kept it");
        }
    }

    private static void waitInVain(Session session) {
        List<SeenCommand> seen = new CopyOnWriteArrayList<>();
        session.link().observe(seen::add);
        CompletableFuture<List<Object>> waiting = evalAndWait(session, ECHO, "x", MORE_REPLICAS_THAN_THERE_ARE);
        session.expect(() -> firstWait(seen).isPresent(), () -> "has sent no WAIT", "sent one behind the script");
        if (!seen.contains(new SeenCommand(firstWait(seen).orElseThrow().connection(), "eval"))) {
            throw session.breach(
                    "sent WAIT on another connection than its script",
                    "used one, since WAIT counts only the writes of its own connection");
        }
        session.result("a call beside a WAIT", session.probe().eval(ECHO, SERVICE_KEY));
        if (waiting.isDone()) {
            throw session.breach(
                    "answered another call only when the WAIT had ended", "given the WAIT a connection of its own");
        }
        session.link().cut(Ending.RESET);
        Throwable failure = session.outcome("evalAndWait()", waiting);
        if (failure instanceof NotSentException || failure instanceof ServerErrorException) {
            throw session.breach(
                    "failed evalAndWait() with " + describe(failure) + ", though its script had been sent",
                    "failed it with MaybeSentException",
                    failure);
        }
    }

    private static Optional<SeenCommand> firstWait(List<SeenCommand> seen) {
        return seen.stream().filter(command -> command.name().equals("wait")).findFirst();
    }

    private static CompletableFuture<List<Object>> evalAndWait(
            Session session, String source, String argument, int replicas) {
        List<byte[]> keys = List.of(bytes(session.probe().key(SERVICE_KEY)));
        return ((ReplicaWaiter) session.backend())
                .evalAndWait(source, keys, List.of(bytes(argument)), replicas, Duration.ofSeconds(10));
    }

    @Rule(
            id = "SPI-42",
            needs = REAL_SERVER,
            on = {STANDALONE, CLUSTER},
            text =
                    "An Administrator sends its words as UTF-8 to the primary that was named, and follows no redirect. A status comes as a byte[], one value as a list of one, and nested arrays as lists.")
    void commandsKeepTheirShape(Stage stage) {
        stage.ability(Administrator.class);
        Session session = Session.open(stage, LONG_TIMEOUT);
        Administrator administrator = (Administrator) session.backend();
        List<String> primaries = session.result("primaries()", administrator.primaries());
        String first = primaries.get(0);
        expectReply(session, first, List.of("PING"), List.of(bytes("PONG")));
        expectReply(session, first, List.of("ECHO", "Zürich 锁"), List.of(bytes("Zürich 锁")));
        expectReply(session, first, List.of("EVAL", "return 7", "0"), List.of(7L));
        expectReply(
                session,
                first,
                List.of("EVAL", "return {1, {'a', {}, {2}}}", "0"),
                List.of(1L, List.of(bytes("a"), List.of(), List.of(2L))));

        List<String> exists = List.of("EXISTS", session.probe().key("k"));
        long answered = primaries.stream()
                .filter(primary -> session.outcome("command()", administrator.command(primary, exists)) == null)
                .count();
        if (answered != 1) {
            throw session.breach(
                    "had " + answered + " of " + primaries + " answer for one key",
                    "named each primary once, and failed with MOVED at those that do not own the key");
        }
    }

    private static void expectReply(Session session, String primary, List<String> words, List<Object> expected) {
        List<Object> reply = session.result("command()", ((Administrator) session.backend()).command(primary, words));
        if (!describe(reply).equals(describe(expected))) {
            throw session.breach("answered " + words + " with " + describe(reply), "delivered " + describe(expected));
        }
    }
}
