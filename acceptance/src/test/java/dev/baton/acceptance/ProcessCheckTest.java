package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.lua.Script;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * A client takes a script's answer as proof that the server is the process which the call named, and spares its next
 * calls that check. So a script that answers on another process would let those run after a restart.
 */
class ProcessCheckTest {
    // As in include/envelope.lua.
    private static final long UNEXPECTED_SERVER = 3;

    private static final String FAR_FUTURE = "9000000000000000";

    /** More than any script names. */
    private static final List<String> KEYS =
            IntStream.range(0, 24).mapToObj(number -> "key" + number).toList();

    /** Reads, releases and the client's own checks. It takes none of their answers as proof. */
    private static final Set<String> PROVE_NOTHING = Set.of(
            "clock",
            "counter/get",
            "fleet/leave",
            "fleet/members",
            "fleet/value",
            "inventory/read",
            "journal/read",
            "keyspace/find",
            "keyspace/prove",
            "latch/inspect",
            "latch/read",
            "ledger/inspect",
            "ledger/read",
            "lock/inspect",
            "lock/release",
            "lock/release_many",
            "primary/check",
            "primary/confirm",
            "primary/echo",
            "queue/batch_list",
            "queue/batch_status",
            "queue/expire",
            "queue/find",
            "queue/group_read",
            "queue/list",
            "queue/schedule_leave",
            "queue/settle",
            "queue/stats",
            "queue/status",
            "queue/throughput");

    @AutoClose
    private static final Deployment DEPLOYMENT = Deployment.start(STANDALONE);

    private static final Server SERVER = DEPLOYMENT.dataNodes().get(0);

    @TestFactory
    Stream<DynamicTest> everyOtherScriptRefusesAnotherProcessWithOrWithoutAReceipt() {
        return DynamicTest.stream(
                Stream.of(Script.values()).filter(script -> !PROVE_NOTHING.contains(script.operation())),
                Script::operation,
                script -> {
                    SERVER.command("FLUSHALL");
                    assertThat(statusOnAnotherProcess(script)).isEqualTo(UNEXPECTED_SERVER);
                    assertThat(SERVER.command("DBSIZE")).isEqualTo(0L);

                    String receipt = KEYS.get(KEYS.size() - (script.takesAbsentKey() ? 2 : 1));
                    SERVER.command("EVAL", "redis.call('SET', KEYS[1], cmsgpack.pack({0, 0}))", "1", receipt);
                    assertThat(statusOnAnotherProcess(script)).isEqualTo(UNEXPECTED_SERVER);
                });
    }

    private static Object statusOnAnotherProcess(Script script) {
        List<String> command = new ArrayList<>(List.of("EVAL", script.source(), String.valueOf(KEYS.size())));
        command.addAll(KEYS);
        command.addAll(List.of("1 server run_id:another", FAR_FUTURE, FAR_FUTURE));
        command.addAll(Collections.nCopies(KEYS.size(), "1"));
        return ((List<?>) SERVER.command(command.toArray(String[]::new))).get(0);
    }
}
