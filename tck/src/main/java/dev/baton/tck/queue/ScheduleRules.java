package dev.baton.tck.queue;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Baton;
import dev.baton.Page;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.Schedule;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** The rules for declaring, changing, removing and listing schedules. */
public final class ScheduleRules {
    private static final String NAME = "report";
    private static final Schedule OLD = Schedule.fixedRate(ofMillis(50)).withDescription("old");
    private static final Schedule NEW = Schedule.fixedRate(ofMillis(80)).withDescription("new");

    @Rule(
            id = "SCHEDULE-1",
            scenario = "J11",
            on = {STANDALONE, CLUSTER},
            text =
                    "A changed schedule supersedes the old one, even if that stays declared, and even if another instance then declares the old one too.")
    public void supersedes(Stage stage) {
        WorkQueue<String> queue = jobs(stage.client());
        declare(stage.client(), OLD);
        stage.await("the old one ticks", () -> queue.stats().ready() > 0);
        declare(stage.client(), NEW);
        stage.await("the new one sends", () -> drain(queue).contains("new"));

        declare(stage.client(), OLD);
        stage.await("more ticks", () -> queue.stats().ready() >= 4);
        assertThat(drain(queue)).containsOnly("new");
        assertThat(status(queue).flatMap(ScheduleStatus::description)).contains("new");
    }

    @Rule(
            id = "SCHEDULE-2",
            needs = MOVABLE_CLOCK,
            text =
                    "Any instance that declares a schedule keeps it going. A superseded one takes over only when all of those have closed or fallen silent, and gives way if one returns.")
    public void takesOver(Stage stage) {
        WorkQueue<String> queue = jobs(stage.client());
        declare(stage.client(), OLD);
        stage.await("the old one ticks", () -> queue.stats().ready() > 0);
        Registration first = declare(stage.client(), NEW);
        stage.await("the new one sends", () -> drain(queue).contains("new"));
        Link link = stage.link();
        Registration second = declare(link.client(), NEW);
        stage.await("all have declared it", () -> declarers(stage) == 3);

        first.close();
        stage.await("one has left", () -> declarers(stage) == 2);
        drain(queue);
        stage.pass(ofSeconds(10));
        stage.await("more ticks", () -> queue.stats().ready() >= 3);
        assertThat(drain(queue)).containsOnly("new");

        link.cutOff();
        awaitWhileTimePasses(stage, queue, "old");
        link.heal();
        awaitWhileTimePasses(stage, queue, "new");
        second.close();
        stage.await("the other has left", () -> declarers(stage) == 1);
        drain(queue);
        stage.pass(ofSeconds(5));
        stage.await("the old one sends again", () -> drain(queue).contains("old"));
    }

    @Rule(
            id = "SCHEDULE-3",
            text =
                    "A client that declares a name again with a change replaces what it had declared, even with a schedule that has been superseded.")
    public void replacedByItsClient(Stage stage) {
        WorkQueue<String> queue = jobs(stage.client());
        declare(stage.client(), OLD);
        stage.await("the old one ticks", () -> queue.stats().ready() > 0);
        Baton client = stage.client();
        declare(client, NEW);
        stage.await("the new one sends", () -> drain(queue).contains("new"));
        declare(stage.client(), NEW);
        stage.await("all have declared it", () -> declarers(stage) == 3);

        List<String> before = declarerNames(stage);
        declare(client, OLD);
        stage.await("it is declared", () -> !before.containsAll(declarerNames(stage)));
        assertThat(status(queue).flatMap(ScheduleStatus::description)).contains("old");
        stage.await("the old one sends again", () -> drain(queue).contains("old"));
        stage.await("more ticks", () -> queue.stats().ready() >= 4);
        assertThat(drain(queue)).containsOnly("old");
        assertThat(declarers(stage)).isEqualTo(3);
    }

    @Rule(
            id = "SCHEDULE-4",
            on = {STANDALONE, CLUSTER},
            text =
                    "Removing a schedule stops it on every instance that has declared it so far. It can then be declared anew.")
    public void removed(Stage stage) {
        WorkQueue<String> queue = jobs(stage.client());
        assertThat(queue.removeSchedule(NAME)).isFalse();
        declare(stage.client(), OLD);
        stage.await("it ticks", () -> queue.stats().ready() > 0);

        assertThat(queue.removeSchedule(NAME)).isTrue();
        drain(queue);
        stage.await(
                "its instance stops",
                () -> declarers(stage) == 0 || status(queue).isPresent());
        assertThat(status(queue)).isEmpty();
        assertThat(drain(queue)).isEmpty();
        assertThat(outcome(queue.async().removeSchedule(NAME))).isFalse();

        queue.repeat(NAME, OLD, Message.of("old"));
        stage.await("it ticks again", () -> queue.stats().ready() > 0);
        assertThat(queue.removeSchedule(NAME)).isTrue();
        assertThat(declarers(stage)).isZero();
    }

    @Rule(
            id = "SCHEDULE-5",
            scenario = "J2",
            text =
                    "A recurring message with an id is not sent while its last run waits or is in flight. A run that is a dead letter stays one, and stops no later tick.")
    public void afterDeadLetter(Stage stage) {
        WorkQueue<String> queue = jobs(stage.client());
        queue.repeat(NAME, OLD, Message.of("run").withId("daily"));
        Delivery<String> first = queue.poll(ofSeconds(20)).orElseThrow();
        awaitTwoTicks(stage, queue);
        assertThat(queue.poll()).isEmpty();

        first.deadLetter("no good");
        awaitTwoTicks(stage, queue);
        assertThat(queue.pollBatch(9, Duration.ZERO)).extracting(Delivery::id).containsExactly("daily");
        QueuedMessage<String> letter = queue.deadLetters(0, 9).get(0);
        assertThat(letter.lastError().orElseThrow()).startsWith("no good");
        assertThat(queue.cancel(letter.id())).isEqualTo(WorkQueue.Outcome.APPLIED);
        assertThat(queue.find("daily").map(QueuedMessage::state)).contains(QueuedMessage.State.IN_FLIGHT);
    }

    @Rule(
            id = "SCHEDULE-6",
            needs = MOVABLE_CLOCK,
            text =
                    "A schedule that skips missed ticks sends nothing for one that passed while nobody declared it, or that nobody could send within a minute. It sends the others.")
    public void skips(Stage stage) {
        WorkQueue<String> queue = jobs(stage.client());
        Instant start = WorkerRules.serverTime(stage);
        List<Instant> ticks = List.of(start.plus(ofMinutes(10)), start.plus(ofMinutes(20)), start.plus(ofMinutes(30)));
        Schedule all = time -> ticks.stream().filter(time::isBefore).findFirst();
        Schedule schedule = all.skippingMissedTicks();
        Registration first = declare(stage.client(), schedule);
        awaitNextTick(stage, queue, Optional.of(ticks.get(0)));
        first.close();
        stage.await("it has left", () -> declarers(stage) == 0);
        passUntil(stage, ticks.get(0).plusSeconds(1));

        Link link = stage.link();
        declare(link.client(), schedule);
        awaitNextTick(stage, queue, Optional.of(ticks.get(1)));
        assertThat(drain(queue)).as("for a tick that nobody had declared").isEmpty();

        link.cutOff();
        passUntil(stage, ticks.get(1).plusSeconds(61));
        link.heal();
        awaitNextTick(stage, queue, Optional.of(ticks.get(2)));
        assertThat(drain(queue)).as("for a tick in an outage").isEmpty();

        passUntil(stage, ticks.get(2).minusSeconds(20));
        stage.await("it calls", () -> status(queue).orElseThrow().isRunning());
        stage.pass(ofSeconds(30));
        awaitNextTick(stage, queue, Optional.empty());
        assertThat(drain(queue)).hasSize(1);
        assertThat(status(queue).flatMap(ScheduleStatus::lastTick)).contains(ticks.get(2));
    }

    @Rule(
            id = "SCHEDULE-7",
            scenario = "O4",
            on = {STANDALONE, CLUSTER},
            text =
                    "Schedules are listed by name with their next and last tick, and whether an instance keeps them going. A cursor skips none while others are removed.")
    public void listed(Stage stage) {
        WorkQueue<String> queue = jobs(stage.client());
        Baton instance = stage.client();
        Instant tick = WorkerRules.serverTime(stage).plus(ofDays(1));
        Schedule tomorrow = time -> Optional.of(tick).filter(time::isBefore);
        List.of("a", "(b c", "+", "\u00e4 {d}")
                .forEach(name -> jobs(instance).repeat(name, tomorrow, Message.of("job")));
        jobs(instance).repeat("often", Schedule.fixedRate(ofMillis(50)).skippingMissedTicks(), Message.of("job"));
        stage.await(
                "all have a next tick, and one has ticked",
                () -> count(queue, each -> each.nextTick().isPresent()) == 5
                        && count(queue, each -> each.lastTick().isPresent()) == 1);

        Page<ScheduleStatus> first = queue.schedules(2);
        assertThat(first.items()).extracting(ScheduleStatus::name).containsExactly("(b c", "+");
        assertThat(first.items().get(0))
                .returns(Optional.of(tick), ScheduleStatus::nextTick)
                .returns(Optional.empty(), ScheduleStatus::description)
                .returns(false, ScheduleStatus::skipsMissedTicks)
                .returns(true, ScheduleStatus::isRunning);
        assertThat(queue.schedules(first.next().orElseThrow(), 1).items())
                .extracting(ScheduleStatus::name)
                .containsExactly("a");
        first.items().forEach(each -> queue.removeSchedule(each.name()));
        Page<ScheduleStatus> rest = outcome(queue.async().schedules(first.next().orElseThrow(), 3));
        assertThat(rest.items()).extracting(ScheduleStatus::name).containsExactly("a", "often", "\u00e4 {d}");
        assertThat(rest.next()).isEmpty();
        ScheduleStatus often = rest.items().get(1);
        assertThat(often.description()).contains("every 50ms");
        assertThat(often.skipsMissedTicks()).isTrue();
        assertThat(often.lastTick().orElseThrow()).isBefore(often.nextTick().orElseThrow());
        assertThatIllegalArgumentException().isThrownBy(() -> queue.schedules(251));

        // This one is in the middle of a round when its client closes.
        Thread declaring = Thread.currentThread();
        CompletableFuture<Boolean> asked = new CompletableFuture<>();
        CompletableFuture<Optional<Instant>> answer = new CompletableFuture<>();
        stage.<AutoCloseable>closing(() -> answer.complete(Optional.empty()));
        Schedule slow = time -> {
            if (Thread.currentThread().equals(declaring)) {
                return Optional.empty();
            }
            asked.complete(true);
            return answer.join();
        };
        jobs(instance).repeat("slow", slow, Message.of("job"));
        outcome(asked);
        instance.close();
        assertThat(queue.schedules(9).items()).hasSize(4).noneMatch(ScheduleStatus::isRunning);
    }

    private static WorkQueue<String> jobs(Baton client) {
        return QueueRules.queue(client, "jobs", ofDays(1));
    }

    /** The payload is the schedule's description. */
    private static Registration declare(Baton client, Schedule schedule) {
        return jobs(client)
                .repeat(NAME, schedule, Message.of(schedule.description().orElse("job")));
    }

    private static Optional<ScheduleStatus> status(WorkQueue<String> queue) {
        return queue.schedules(9).items().stream().findFirst();
    }

    private static long count(WorkQueue<String> queue, Predicate<ScheduleStatus> test) {
        return queue.schedules(9).items().stream().filter(test).count();
    }

    private static int declarers(Stage stage) {
        return declarerNames(stage).size();
    }

    private static List<String> declarerNames(Stage stage) {
        Object names = stage.command("HKEYS", stage.prefix() + ":v1:queue:{jobs}:declarers");
        return ((List<?>) requireNonNull(names)).stream().map(String::valueOf).toList();
    }

    private static List<String> drain(WorkQueue<String> queue) {
        return queue.pollBatch(250, Duration.ZERO).stream()
                .map(Delivery::payload)
                .toList();
    }

    private static void awaitTwoTicks(Stage stage, WorkQueue<String> queue) {
        for (int i = 0; i < 2; i++) {
            Optional<Instant> next = status(queue).flatMap(ScheduleStatus::nextTick);
            stage.await(
                    "a tick",
                    () -> !status(queue).flatMap(ScheduleStatus::nextTick).equals(next));
        }
    }

    private static void awaitNextTick(Stage stage, WorkQueue<String> queue, Optional<Instant> tick) {
        stage.await(
                "the next tick is " + tick,
                () -> status(queue).map(ScheduleStatus::nextTick).equals(Optional.of(tick)));
    }

    private static void awaitWhileTimePasses(Stage stage, WorkQueue<String> queue, String payload) {
        stage.await("the " + payload + " one sends", () -> {
            stage.pass(ofSeconds(5));
            return drain(queue).contains(payload);
        });
    }

    private static void passUntil(Stage stage, Instant time) {
        stage.pass(Duration.between(WorkerRules.serverTime(stage), time));
    }
}
