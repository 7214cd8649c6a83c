package dev.baton.tck.lock;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcomes;
import static dev.baton.tck.call.Calls.requireKeysExpire;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.baton.lock.DistributedLatch;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Operation;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** The rules for latches. */
public final class LatchRules {
    private static final int COUNT = 12;
    private static final Duration LONG = ofMinutes(10);

    @Rule(
            id = "LATCH-1",
            on = {STANDALONE, CLUSTER},
            text = "Each participant counts once, with or without faults, and reads of what remains are linearizable.")
    public void countsOnce(Stage stage) {
        Operation<Set<Integer>> read = new Operation<>(
                "remaining()",
                (client, name) -> client.latch(name, COUNT, LONG).remaining(),
                counted -> new Effect<>(counted, Math.max(0, COUNT - counted.size())));
        // A count that is sent again answers with what remains by then, so its own answer is not compared.
        Arbitrary<Operation<Set<Integer>>> counts = Arbitraries.integers()
                .between(1, COUNT + 4)
                .map(who -> new Operation<>(
                        "countDown(" + who + ")",
                        (client, name) -> client.latch(name, COUNT, LONG).countDown("p" + who) < COUNT,
                        counted -> new Effect<>(Set.copyOf(Sets.union(counted, Set.of(who))), true)));
        Operation.requireLinearizable(
                stage, Set.of(), List.of(read), Arbitraries.oneOf(counts, Arbitraries.just(read)));
    }

    @Rule(
            id = "LATCH-2",
            text =
                    "Waiters pass when the last participant has counted, and not before. A latch is forgotten at its expiry.")
    public void opens(Stage stage) {
        DistributedLatch latch = stage.client().latch("start", 2, LONG);
        DistributedLatch other = stage.client().latch("start", 2, LONG);
        var waiters = List.of(other.async().await(LONG), other.async().await(LONG));
        assertThat(List.of(latch.countDown("a"), latch.countDown("a"))).containsOnly(1);
        assertThat(latch.await(ofMillis(50))).isFalse();
        assertThat(waiters).noneMatch(Future::isDone);
        assertThat(latch.countDown("b")).isZero();
        assertThat(outcomes(waiters)).containsOnly(true);
        assertThat(latch.await(Duration.ZERO)).isTrue();
        requireKeysExpire(stage, LONG.plusMinutes(2));
    }
}
