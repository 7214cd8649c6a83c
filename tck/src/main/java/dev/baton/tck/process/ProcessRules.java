package dev.baton.tck.process;

import static dev.baton.tck.call.Calls.outcomes;
import static dev.baton.tck.stage.Need.REAL_SERVER;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.call.Tally;
import dev.baton.tck.lock.Kind;
import dev.baton.tck.server.Signal;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The rules for separate processes. */
public final class ProcessRules {
    private static final Duration PATIENCE = ofSeconds(15);

    @Rule(
            id = "PROCESS-1",
            needs = REAL_SERVER,
            text =
                    "Separate processes, one on each backend at hand, share one lock, limiter, counter and queue, and their totals add up.")
    public void contend(Stage stage) {
        Actor.holdSale(
                stage,
                stage.backends().stream()
                        .map(backend -> new Actor(stage, backend))
                        .toList(),
                List.of(stage.client(), stage.client()));
    }

    @Rule(
            id = "PROCESS-2",
            scenario = "Q3",
            needs = REAL_SERVER,
            text =
                    "When a process is killed, its lock goes to the next waiter with a higher token, and its message is delivered again.")
    public void killed(Stage stage) {
        takeOver(stage, actor(stage), Actor::kill, () -> {});
    }

    @Rule(
            id = "PROCESS-3",
            scenario = "L1 Q4",
            needs = REAL_SERVER,
            text =
                    "A process that is paused past its lease wakes to find it lost, and its release and acknowledgement disturb nobody.")
    public void paused(Stage stage) {
        Actor actor = actor(stage);
        takeOver(stage, actor, holder -> holder.signal(Signal.STOP), () -> {
            actor.signal(Signal.CONT);
            assertThat(actor.ask(Actor.Cue.FINISH))
                    .isEqualTo("held false, lost true, released false, acknowledged false");
        });
    }

    @Rule(
            id = "PROCESS-4",
            scenario = "L10",
            needs = REAL_SERVER,
            text =
                    "A killed process with a hundred waiters in line delays the next live waiter by seconds, not by a hundred grants.")
    public void deadCrowd(Stage stage) {
        Actor actor = actor(stage);
        Tally tally = new Tally(stage);
        Baton client = stage.client(builder -> builder.listener(tally));
        List<DistributedLock> locks = Stream.of(Kind.values())
                .map(kind -> kind.rival(client, kind.name()))
                .toList();
        actor.ask(Actor.Cue.READY);
        List<Lease> first = locks.stream().map(DistributedLock::acquire).toList();
        actor.ask(Actor.Cue.CROWD);
        var live = locks.stream()
                .map(lock -> lock.async().tryAcquireWithin(PATIENCE))
                .toList();
        // The multi-lock's first lease took two calls.
        tally.await("lock/acquire", 2 * locks.size() + 1);
        actor.kill();
        first.forEach(lease -> assertThat(lease.release()).isTrue());
        assertThat(outcomes(live)).allMatch(Optional::isPresent);
    }

    private static void takeOver(Stage stage, Actor actor, Consumer<Actor> mishap, Runnable meanwhile) {
        Baton client = stage.client();
        WorkQueue<String> queue = client.queue(Actor.NAME, PayloadCodec.utf8());
        queue.send("job");
        actor.ask(Actor.Cue.READY);
        long token = Long.parseLong(actor.ask(Actor.Cue.TAKE));
        mishap.accept(actor);
        Lease lease = client.lock(Actor.NAME).acquireWithin(PATIENCE);
        Delivery<String> delivery = queue.poll(PATIENCE).orElseThrow();
        assertThat(lease.fencingToken()).isGreaterThan(token);
        assertThat(delivery.attempt()).isEqualTo(2);
        meanwhile.run();
        assertThat(lease.release()).isTrue();
        assertThat(delivery.ack()).isTrue();
    }

    private static Actor actor(Stage stage) {
        return new Actor(stage, stage.backends().get(0));
    }
}
