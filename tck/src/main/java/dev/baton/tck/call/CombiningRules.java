package dev.baton.tck.call;

import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static dev.baton.tck.stage.Need.REAL_SERVER;
import static java.time.Duration.ofMinutes;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.Credentials;
import dev.baton.lock.Lease;
import dev.baton.lock.LockStatus;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The rules for calls on different objects that share one script call. */
public final class CombiningRules {
    /** The call of a burst that differs from the others. It is far enough back to find company. */
    private static final int ODD_ONE = Bursts.SIZE - 5;

    @Rule(
            id = "COMBINE-1",
            text =
                    "Acquires, renewals and releases of different locks share script calls. When such a batch loses its reply, each takes effect once, and each caller gets its own answer.")
    public void lostReplies(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        Baton other = stage.client();
        Lease taken = other.lock(name(ODD_ONE)).acquire();
        for (String script : List.of("lock/acquire", "lock/renew", "lock/release")) {
            // The embedded server's renewals go alone, so that they are done before its clock moves on.
            if (stage.simulated() && script.equals("lock/renew")) {
                continue;
            }
            Bursts.awaitCombining(stage, link, client);
            Fault lost = link.dropReply(Aim.script(script).and(Aim.severalObjects()));
            stage.await("a batch of " + script + " loses its reply", () -> {
                takeExtendAndRelease(link, client, other);
                return lost.struck();
            });
        }
        assertThat(taken.release()).isTrue();
    }

    private static void takeExtendAndRelease(Link link, Baton client, Baton other) {
        List<Optional<Lease>> answers = Bursts.run(link, n -> tryAcquire(client, n));
        assertThat(answers.get(ODD_ONE)).isEmpty();
        List<Lease> leases = answers.stream().flatMap(Optional::stream).toList();
        assertThat(leases).hasSize(Bursts.SIZE - 1);
        assertThat(Bursts.run(link, n -> leases.get(n % leases.size()).async().extend(ofMinutes(10))))
                .containsOnly(true);
        for (Lease lease : leases) {
            assertThat(other.lock(lease.name()).inspect().holders())
                    .singleElement()
                    .matches(holder -> holder.fencingToken() == lease.fencingToken(), "has the lease's token")
                    .matches(holder -> holder.remaining().compareTo(ofMinutes(5)) > 0, "was extended");
        }
        assertThat(Bursts.run(link, n -> leases.get(n % leases.size()).async().release()))
                .containsOnly(true);
        assertThat(leases)
                .map(lease -> other.lock(lease.name()).inspect())
                .flatMap(LockStatus::holders)
                .isEmpty();
    }

    @Rule(
            id = "COMBINE-2",
            text = "A call in a combined batch that meets a key of the wrong type fails alone, with that reason.")
    public void oneEntryFails(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        stage.command("SET", stage.prefix() + ":v1:lock:{" + name(ODD_ONE) + "}", "not Baton's", "PX", "60000");
        Bursts.awaitCombining(stage, link, client);
        Fault seen = link.copyRequest(
                Aim.script("lock/acquire").and(Aim.severalObjects()).and(Aim.key(name(ODD_ONE))));
        stage.await("the spoiled lock shares a batch", () -> {
            requireThatOnlyTheOddOneFails(link, client, "WRONGTYPE");
            return seen.struck();
        });
    }

    @Rule(
            id = "COMBINE-3",
            needs = OWN_SERVER,
            text = "When an ACL denies one key of a combined batch, only the call on that key fails.")
    public void oneKeyIsDenied(Stage stage) {
        Credentials user = stage.restrictedUser();
        String root = "~" + stage.prefix() + ":v1:";
        List<String> command = new ArrayList<>(
                List.of("ACL", "SETUSER", "restricted", "resetkeys", root + "[^l]*", root + "lock:{burst*"));
        for (int n = 0; n < Bursts.SIZE; n++) {
            if (n != ODD_ONE) {
                command.add(root + "lock:{" + name(n) + "}*");
            }
        }
        stage.server().command(command.toArray(String[]::new));
        Link link = stage.link();
        Baton client = link.client(builder -> builder.credentials(() -> user));
        Bursts.awaitCombining(stage, link, client);
        stage.await("the client meets the denial in a batch, and stops combining", () -> {
            requireThatOnlyTheOddOneFails(link, client, "ACL");
            return !Bursts.areCombined(link, client);
        });
    }

    private static void requireThatOnlyTheOddOneFails(Link link, Baton client, String reason) {
        List<CompletableFuture<Optional<Lease>>> calls =
                new ArrayList<>(Bursts.start(link, n -> tryAcquire(client, n)));
        CompletableFuture<Optional<Lease>> odd = calls.remove(ODD_ONE);
        assertThatThrownBy(odd::join)
                .cause()
                .isInstanceOf(BatonException.class)
                .hasMessageContainingAll(name(ODD_ONE), reason);
        assertThat(calls).allMatch(call -> outcome(call).orElseThrow().release());
    }

    @Rule(
            id = "COMBINE-4",
            needs = OWN_SERVER,
            text = "When memory is full, every acquire of a combined batch is refused, and releases still work.")
    public void memoryFull(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        Bursts.awaitCombining(stage, link, client);
        List<Optional<Lease>> held =
                Bursts.run(link, n -> client.lock("held " + n).async().tryAcquire());
        stage.server().fillMemory();
        stage.<AutoCloseable>closing(stage.server()::freeMemory);
        for (CompletableFuture<Optional<Lease>> call : Bursts.start(link, n -> tryAcquire(client, n))) {
            assertThatThrownBy(call::join).hasMessageContaining("OOM");
        }
        assertThat(Bursts.run(link, n -> held.get(n).orElseThrow().async().release()))
                .containsOnly(true);
    }

    @Rule(
            id = "COMBINE-5",
            needs = REAL_SERVER,
            text =
                    "Combining keeps a client's release of a lock before its next acquire of it, though the caller has not waited for the release. One that must be sent again, or wait for a connection, can be overtaken.")
    public void releaseGoesFirst(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        List<Optional<Lease>> leases = Bursts.run(link, n -> tryAcquire(client, n));
        for (int round = 0; round < 2; round++) {
            // The server has the scripts after this, too, and no release has to be sent twice.
            Bursts.awaitCombining(stage, link, client);
            List<Lease> held = leases.stream()
                    .map(Optional::orElseThrow)
                    .sorted(comparing(Lease::name))
                    .toList();
            leases = Bursts.run(link, n -> {
                // The other releases gather behind the first, and the last is the least likely to have left.
                if (n == 0) {
                    releaseWithoutWaiting(held.subList(0, 1));
                } else if (n == 1) {
                    releaseWithoutWaiting(held.subList(1, Bursts.SIZE));
                }
                return tryAcquire(client, (Bursts.SIZE - n) % Bursts.SIZE);
            });
            assertThat(leases).allMatch(Optional::isPresent);
        }
    }

    private static void releaseWithoutWaiting(List<Lease> leases) {
        for (Lease lease : leases) {
            var unused = lease.async().release();
        }
    }

    @Rule(
            id = "COMBINE-6",
            needs = REAL_SERVER,
            text =
                    "Waiters that join different lines in combined batches are served in order, with rising tokens, by releases that are combined too.")
    public void linesKeepTheirOrder(Stage stage) {
        int locks = Bursts.SIZE / 3;
        Link link = stage.link();
        Baton client = link.client();
        Bursts.awaitCombining(stage, link, client);
        List<CompletableFuture<Lease>> waits =
                Bursts.start(link, n -> client.lock(name(n % locks)).async().acquire());
        stage.await(
                "all are in line", () -> client.lock(name(locks - 1)).inspect().waiters() == 2);
        for (int turn = 0; turn < Bursts.SIZE; turn += locks) {
            int served = turn + locks;
            stage.await(
                    "each lock has its next holder",
                    () -> waits.stream().filter(CompletableFuture::isDone).count() >= served);
            assertThat(waits.subList(served, Bursts.SIZE)).noneMatch(CompletableFuture::isDone);
            List<Lease> holders = waits.subList(turn, turn + locks).stream()
                    .map(Calls::outcome)
                    .toList();
            for (int n = 0; turn > 0 && n < locks; n++) {
                assertThat(holders.get(n).fencingToken())
                        .isGreaterThan(waits.get(turn - locks + n).join().fencingToken());
            }
            assertThat(Bursts.run(link, n -> holders.get(n % locks).async().release()))
                    .containsOnly(true);
        }
    }

    private static CompletableFuture<Optional<Lease>> tryAcquire(Baton client, int number) {
        return client.lock(name(number)).async().tryAcquire();
    }

    private static String name(int number) {
        return "order-" + (100 + number);
    }
}
