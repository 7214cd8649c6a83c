package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.lua.Script;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.MessageGroup;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A queue with capped groups, whose consumers retry and defer while an operator pauses, resumes and cancels. Only the
 * senders' handles set the cap and the attempts. In the end every group has been drained, and is forgotten.
 */
final class MessageGroupWorkload implements Workload {
    private static final long LONGEST_DELAY = SECOND;
    private static final Duration BACK_OFF = Duration.ofMillis(300);

    /** What one message may add to the time that an ordered group needs to drain. */
    private static final long TIME_TO_HANDLE = 4 * Bounds.LATENCY;

    private final Simulation run;
    private final Chance chance;
    private final long visibility;
    private final int cap;
    private final List<MessageGroupChecks> groups;
    private int messages;

    MessageGroupWorkload(Simulation run) {
        this.run = run;
        chance = run.chance;
        visibility = chance.between(1, 3) * SECOND;
        cap = chance.oneOf(List.of(1, 1, 2));
        groups = Stream.of("a", "b", "c")
                .limit(chance.between(1, 3))
                .map(name -> new MessageGroupChecks(run, name, visibility, cap))
                .toList();
    }

    @Override
    public void start() {
        run.startPrograms(chance.between(1, 3), SECOND, this::send);
        run.startPrograms(chance.between(1, 3), SECOND, this::poll);
        run.startPrograms(chance.between(0, 1), 3 * SECOND, this::operate);
        for (ClientProcess client : run.clients) {
            if (client.equals(run.survivor()) || chance.percent(30)) {
                client.after(chance.percent(50) ? 0 : run.faults.end - run.now(), () -> work(client));
            }
        }
    }

    @Override
    public void finish() {
        WorkQueue<String> queue = consumerOf(run.survivor());
        for (MessageGroupChecks group : groups) {
            if (!group.pauses.isEmpty()) {
                // A pause that has no answer yet may still take effect.
                run.runUntil(group.pauses.stream().mapToLong(Call::latest).reduce(run.now(), Math::max));
                group.resumes.add(run.calls.make(
                        run.survivor(),
                        "resume " + group.name,
                        queue.group(group.name).async().resume(),
                        call -> {}));
            }
        }

        long deadline = run.now() + LONGEST_DELAY + 2 * (visibility + Bounds.WAKE_UP) + messages * TIME_TO_HANDLE;
        run.runUntil(() -> unfinished().isEmpty(), deadline, () -> "A group is stuck with " + unfinished());
        while (!QueueWorkload.isEmpty(run.calls.await("stats", queue.async().stats()))
                || !run.calls.await("groups", queue.async().groups(1)).items().isEmpty()) {
            run.check(run.now() < deadline + Bounds.SLACK, () -> "The queue or a group is not left empty");
            run.runUntil(run.now() + Bounds.SLACK);
        }
        run.runUntil(run.programsEnd + LONGEST_DELAY + Bounds.WAKE_UP);
        groups.forEach(MessageGroupChecks::requireSafety);
    }

    /** The fence and the limits. */
    @Override
    public boolean keeps(String key) {
        return key.endsWith("{tenants}:idle") || key.endsWith("{tenants}:limits");
    }

    @Override
    public boolean goesOnSending(String operation) {
        return operation.equals(Script.QUEUE_CLAIM.operation());
    }

    private List<String> unfinished() {
        return groups.stream().flatMap(group -> group.unfinished().stream()).toList();
    }

    private WorkQueue<String> consumerOf(ClientProcess client) {
        QueueOptions options = QueueOptions.defaults()
                .withVisibilityTimeout(Duration.ofNanos(visibility))
                .withBackoff(BACK_OFF, BACK_OFF);
        return client.baton.queue("tenants", PayloadCodec.utf8(), options);
    }

    private void send(ClientProcess client, Runnable next) {
        QueueOptions options = QueueOptions.defaults().withGroupConcurrency(cap).withMaxAttempts(1000);
        WorkQueue.Async<String> queue =
                client.baton.queue("tenants", PayloadCodec.utf8(), options).async();
        messages++;
        if (chance.percent(15)) {
            run.calls.make(client, "send without a group", queue.send("plain"), call -> next.run());
            return;
        }
        MessageGroupChecks group = chance.oneOf(groups);
        String payload = group.name + messages;
        Message<String> message = Message.of(payload).withGroup(group.name);
        group.sent(payload, run.calls.make(client, "offer " + payload, queue.offer(message), call -> next.run()));
    }

    private void operate(ClientProcess client, Runnable next) {
        MessageGroupChecks group = chance.oneOf(groups);
        MessageGroup.Async handle = consumerOf(client).group(group.name).async();
        if (chance.percent(15)) {
            group.cancels.add(run.calls.make(client, "cancel " + group.name, handle.cancel(), call -> next.run()));
        } else if (chance.percent(40)) {
            group.pauses.add(run.calls.make(client, "pause " + group.name, handle.pause(), call -> next.run()));
        } else {
            group.resumes.add(run.calls.make(client, "resume " + group.name, handle.resume(), call -> next.run()));
        }
    }

    private void poll(ClientProcess client, Runnable next) {
        long wait = chance.percent(30) ? 0 : chance.upTo(LONGEST_DELAY);
        CompletableFuture<List<Delivery<String>>> polled =
                consumerOf(client).async().pollBatch(chance.between(1, 3), Duration.ofNanos(wait));
        run.calls.makeWaiting(client, "poll", wait, polled, call -> {
            for (Delivery<String> delivery : call.isAnswered() ? call.answer : List.<Delivery<String>>of()) {
                run.faults.delicateMoment(client);
                if (delivery.group().isEmpty()) {
                    run.calls.make(client, "ack", delivery.async().ack(), ack -> {});
                } else {
                    MessageGroupChecks.Received received = groupOf(delivery).received(client, delivery);
                    client.after(timeToHandle(), () -> settle(client, received));
                }
            }
            next.run();
        });
    }

    private void settle(ClientProcess client, MessageGroupChecks.Received received) {
        Delivery.Async delivery = received.delivery.async();
        long delay = chance.upTo(LONGEST_DELAY);
        received.settledAt = run.now();
        if (run.now() >= run.programsEnd || chance.percent(60)) {
            received.finished = true;
            run.calls.make(client, "ack " + received, delivery.ack(), call -> {});
        } else if (chance.percent(40)) {
            run.calls.make(client, "retry " + received, delivery.retry("failed"), call -> {});
        } else if (chance.percent(50)) {
            run.calls.make(client, "defer " + received, delivery.defer(Duration.ofNanos(delay)), call -> {});
        } else {
            CompletableFuture<Boolean> putOff = delivery.deferGroup(Duration.ofNanos(delay));
            groupOf(received.delivery).putOff(run.calls.make(client, "put off " + received, putOff, call -> {}), delay);
        }
    }

    /** A handler cannot block here, so its executor takes the time instead. */
    private void work(ClientProcess client) {
        WorkerOptions options = WorkerOptions.defaults()
                .withConcurrency(chance.between(2, 4))
                .withExecutor(task -> client.after(timeToHandle(), task));
        consumerOf(client).work(options, delivery -> {
            if (delivery.group().isPresent()) {
                MessageGroupChecks.Received received = groupOf(delivery).received(client, delivery);
                run.faults.delicateMoment(client);
                received.settledAt = run.now();
                received.finished = run.now() >= run.programsEnd || chance.percent(80);
                if (!received.finished) {
                    throw new QueueWorkload.HandlerFailure();
                }
            }
        });
    }

    private MessageGroupChecks groupOf(Delivery<String> delivery) {
        String name = delivery.group().orElseThrow();
        return groups.stream()
                .filter(group -> group.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    private long timeToHandle() {
        return Math.min(chance.mostlyShort(2 * visibility), Math.max(0, run.programsEnd - run.now()));
    }
}
