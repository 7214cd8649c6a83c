package dev.baton.tck.queue;

import static dev.baton.queue.WorkQueue.Outcome.APPLIED;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.Delivery;
import dev.baton.queue.DuplicatePolicy;
import dev.baton.queue.GroupStats;
import dev.baton.queue.ListedState;
import dev.baton.queue.Message;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.MessageStatus.State;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SendResult;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.queue.MixedJobs.Job;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** One random program that uses every feature of a queue with ordered groups, and then drains it. */
final class MixedProgram {
    private static final int STEPS = 250;
    private static final int PAGE = 250;
    private static final List<String> GROUPS = List.of("a", "b", "c");
    private static final List<String> IDS = List.of("x", "y", "z");

    // The clock moves by ticks, and nothing falls due near one. So the real time that passes meanwhile decides nothing.
    private static final Duration TICK = ofMinutes(10);
    private static final Duration DELAY = ofMinutes(13);
    private static final Duration TIME_TO_LIVE = ofMinutes(24);
    private static final Duration RESULTS_KEPT = ofDays(1);
    private static final QueueOptions OPTIONS = QueueOptions.defaults()
            .withVisibilityTimeout(ofMinutes(16))
            .withGroupConcurrency(1)
            .withMaxAttempts(2)
            .withCapacity(20);

    private final Stage stage;
    private final long seed;
    private final Random random;
    private final WorkQueue<String> queue;
    private final MixedJobs jobs = new MixedJobs();
    private final List<Delivery<String>> unsettled = new ArrayList<>();
    private final List<String> batches = new ArrayList<>();
    private final List<BatchStatus> followUps = new ArrayList<>();

    /** Each group's last delivery, unless that message has been redriven since. */
    private final Map<String, Delivery<String>> heads = new HashMap<>();

    private final Map<String, Integer> lastArrivals = new HashMap<>();
    private int payloads;

    MixedProgram(Stage stage, Baton client, long seed) {
        this.stage = stage;
        this.seed = seed;
        random = new Random(seed);
        queue = client.queue("mixed" + seed, PayloadCodec.utf8(), OPTIONS);
    }

    void run() {
        List<Runnable> usual = List.of(this::send, this::poll, this::settle);
        List<Runnable> rare = List.of(
                () -> stage.pass(TICK),
                this::changeOne,
                this::changeOne,
                this::controlGroup,
                this::startNextBatch,
                this::clearDeadLetters,
                () -> pick(List.<Runnable>of(queue::pause, queue::resume, queue::resume, queue::resume))
                        .run());
        try {
            startNextBatch();
            for (int i = 0; i < STEPS; i++) {
                pick(oneIn(3) ? rare : usual).run();
            }
            drain();
            checkEndings();
            checkNothingIsLeft();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("The program with the seed " + seed + " failed: " + e.getMessage(), e);
        }
    }

    private void send() {
        List<Message<String>> messages =
                Stream.generate(this::newMessage).limit(random.nextInt(1, 4)).toList();
        List<SendResult> results = queue.offerAll(messages);
        for (int i = 0; i < messages.size(); i++) {
            jobs.noteSend(messages.get(i), results.get(i));
        }
    }

    private Message<String> newMessage() {
        Message<String> message = Message.of("job " + ++payloads);
        message = oneIn(4) ? message : message.withGroup(pick(GROUPS));
        message = oneIn(5) ? message.withDelay(DELAY) : message;
        message = oneIn(3) ? message.withTimeToLive(TIME_TO_LIVE) : message;
        message = oneIn(8) ? message.withPriority(9) : message;
        message = oneIn(2) ? message.withResultKeptFor(RESULTS_KEPT) : message;
        message = oneIn(2) ? message.withBatch(batches.get(batches.size() - 1)) : message;
        if (oneIn(3)) {
            return message;
        }
        message = message.withId(pick(IDS)).withDuplicatePolicy(pick(List.of(DuplicatePolicy.values())));
        return oneIn(8) ? message.withUniqueFor(DELAY) : message;
    }

    private void poll() {
        List<Delivery<String>> deliveries = queue.pollBatch(random.nextInt(1, 4), ZERO);
        deliveries.forEach(this::checkDelivery);
        unsettled.addAll(deliveries);
        if (deliveries.isEmpty() && !queue.stats().isPaused()) {
            checkNoGroupIsStuck();
        }
    }

    private void checkDelivery(Delivery<String> delivery) {
        Optional<Job> job = jobs.of(delivery);
        job.ifPresent(known ->
                assertThat(known.state).as("%s, which is delivered", known).isEqualTo(State.PENDING));
        delivery.group().ifPresent(group -> {
            assertThat(liveHead(group).map(QueuedMessage::payload).orElse(delivery.payload()))
                    .as("the head of group %s", group)
                    .isEqualTo(delivery.payload());
            heads.put(group, delivery);
            job.filter(known -> known.isInArrivalOrder).ifPresent(known -> {
                assertThat(known.arrival)
                        .as("the arrival of %s", known)
                        .isGreaterThanOrEqualTo(lastArrivals.getOrDefault(group, 0));
                lastArrivals.put(group, known.arrival);
            });
        });
    }

    private Optional<QueuedMessage<String>> liveHead(String group) {
        return Optional.ofNullable(heads.get(group))
                .flatMap(head ->
                        queue.find(head.id()).filter(found -> found.payload().equals(head.payload())))
                .filter(found -> found.state() != QueuedMessage.State.DEAD);
    }

    /** Something must explain each ready message that a poll has left. A replacement may have taken a head's place. */
    private void checkNoGroupIsStuck() {
        for (QueuedMessage<String> ready : list(ListedState.READY)) {
            if (jobs.of(ready).filter(job -> job.isInArrivalOrder).isPresent()) {
                GroupStats group = queue.group(ready.group().orElseThrow()).stats();
                boolean waitsForHead = group.delayed() > 0
                        && Optional.ofNullable(heads.get(group.name()))
                                .flatMap(head -> queue.find(head.id()))
                                .isPresent();
                assertThat(group.isPaused()
                                || group.deferredUntil().isPresent()
                                || group.inFlight() > 0
                                || waitsForHead)
                        .as("whether anything holds up %s", ready.payload())
                        .isTrue();
            }
        }
    }

    private void settle() {
        if (unsettled.isEmpty()) {
            return;
        }
        Delivery<String> delivery = unsettled.remove(random.nextInt(unsettled.size()));
        Duration delay = oneIn(2) ? ZERO : DELAY;
        if (oneIn(3)) {
            acknowledge(delivery);
        } else if (oneIn(3)) {
            delivery.retryAfter(delay, "failed");
        } else if (oneIn(3)) {
            delivery.defer(delay);
        } else if (oneIn(3) && delivery.group().isPresent()) {
            delivery.deferGroup(delay);
        } else if (oneIn(2)) {
            delivery.deadLetter("broken");
        } else if (delivery.extend(DELAY)) {
            unsettled.add(delivery);
        }
    }

    private void acknowledge(Delivery<String> delivery) {
        if (delivery.ackWith(delivery.payload())) {
            noteRemoval(delivery, State.SUCCEEDED);
        }
    }

    private void noteRemoval(QueuedMessage<String> message, State ending) {
        jobs.of(message).ifPresent(job -> job.end(ending));
        message.finishedBatch().ifPresent(followUps::add);
        if (ending == State.CANCELLED && message.hasNextRun()) {
            jobs.latestWithId(message.id()).end(ending);
        }
    }

    private void changeOne() {
        String id = pick(IDS);
        queue.find(id).ifPresent(found -> {
            boolean isDead = found.state() == QueuedMessage.State.DEAD;
            if (oneIn(2)) {
                if (queue.cancel(id) == APPLIED) {
                    noteRemoval(found, isDead ? State.DIED : State.CANCELLED);
                }
            } else if (isDead) {
                noteRedrive(found);
                assertThat(queue.redrive(id)).isEqualTo(APPLIED);
            } else if (queue.reschedule(id, oneIn(2) ? ZERO : DELAY.plus(TICK.multipliedBy(3))) == APPLIED) {
                jobs.of(found).orElseThrow().isInArrivalOrder = false;
            }
        });
    }

    private void noteRedrive(QueuedMessage<String> dead) {
        heads.values().removeIf(head -> head.payload().equals(dead.payload()));
        jobs.of(dead).ifPresent(job -> {
            job.isInArrivalOrder = false;
            job.hasLeftBatch |= dead.batch()
                    .flatMap(name -> queue.batch(name).status())
                    .filter(batch -> batch.state() == BatchStatus.State.FINISHED)
                    .isPresent();
        });
    }

    private void clearDeadLetters() {
        Set<String> chosen = new HashSet<>();
        boolean redrives = !oneIn(3);
        for (QueuedMessage<String> dead : list(ListedState.DEAD)) {
            if (oneIn(2)) {
                chosen.add(dead.payload());
                if (redrives) {
                    noteRedrive(dead);
                } else {
                    noteRemoval(dead, State.DIED);
                }
            }
        }
        long cleared = redrives
                ? queue.redriveIf(dead -> chosen.contains(dead.payload()))
                : queue.purgeDeadLettersIf(dead -> chosen.contains(dead.payload()));
        assertThat(cleared).isEqualTo(chosen.size());
    }

    private void controlGroup() {
        String group = pick(GROUPS);
        if (oneIn(4)) {
            queue.group(group).pause();
        } else if (oneIn(3)) {
            List<QueuedMessage<String>> before = waiting();
            long cancelled = queue.group(group).cancel();
            Set<String> after = waiting().stream().map(QueuedMessage::payload).collect(toSet());
            before.stream()
                    .filter(message -> !after.contains(message.payload()))
                    .forEach(message -> noteRemoval(message, State.CANCELLED));
            assertThat(before)
                    .filteredOn(message -> !after.contains(message.payload()))
                    .hasSize((int) cancelled)
                    .allMatch(message -> message.group().equals(Optional.of(group)));
        } else {
            queue.group(group).resume();
        }
    }

    private void startNextBatch() {
        sealLastBatch();
        String name = "batch " + batches.size();
        batches.add(name);
        Message<String> followUp = Message.of("after " + name);
        assertThat(queue.batch(name).open(oneIn(2) ? followUp : followUp.withGroup(pick(GROUPS))))
                .isTrue();
    }

    private void sealLastBatch() {
        if (!batches.isEmpty()) {
            assertThat(queue.batch(batches.get(batches.size() - 1)).seal()).isTrue();
        }
    }

    /** Only polls move the queue on from here. */
    private void drain() {
        sealLastBatch();
        queue.resume();
        GROUPS.forEach(group -> queue.group(group).resume());
        // The first pass gets past every delay, and the second past those of the messages that were held.
        for (int pass = 0; pass < 2; pass++) {
            stage.pass(TICK.multipliedBy(6));
            for (Optional<Delivery<String>> next = queue.poll(); next.isPresent(); next = queue.poll()) {
                checkDelivery(next.get());
                acknowledge(next.get());
            }
        }
        assertThat(waiting()).as("stuck messages").isEmpty();
        assertThat(list(ListedState.IN_FLIGHT)).isEmpty();
    }

    private void checkEndings() {
        list(ListedState.DEAD).forEach(dead -> noteRemoval(dead, State.DIED));
        for (Job job : jobs.all()) {
            if (job.state == State.PENDING) {
                assertThat(job.message.timeToLive())
                        .as("the time to live of %s, which is gone", job)
                        .isPresent();
                job.end(State.EXPIRED);
            }
            if (job.message.id().isEmpty() && job.message.resultKeptFor().isPresent()) {
                MessageStatus status = queue.status(job.id).orElseThrow();
                assertThat(status.state()).as("the status of %s", job).isEqualTo(job.state);
                assertThat(status.result())
                        .isEqualTo(Optional.of(job.message.payload()).filter(any -> job.state == State.SUCCEEDED));
            }
        }
        assertThat(followUps).extracting(BatchStatus::name).containsExactlyInAnyOrderElementsOf(batches);
        followUps.forEach(jobs::requireCounts);
    }

    private void checkNothingIsLeft() {
        queue.purgeDeadLetters();
        Set<String> lasting = stage.keys().entrySet().stream()
                .filter(key -> key.getValue() < 0)
                .map(key -> key.getKey().substring(key.getKey().indexOf('}') + 1))
                .collect(toSet());
        assertThat(lasting).as("the keys that do not expire").containsExactlyInAnyOrder(":idle", ":limits");
        queue.delete();
    }

    private List<QueuedMessage<String>> waiting() {
        return Stream.of(ListedState.READY, ListedState.DELAYED, ListedState.RETRYING)
                .flatMap(state -> list(state).stream())
                .toList();
    }

    private List<QueuedMessage<String>> list(ListedState state) {
        return queue.list(state, PAGE).items();
    }

    private boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
