package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.Page;
import dev.baton.lua.Script;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.Delivery;
import dev.baton.queue.ListedState;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Producers that fill and seal batches, and repeat each call that fails, as the manual says they may. Each member's fate
 * is chosen beforehand, so the follow-up's counts, the results and the dead letters are known exactly. A restart can undo
 * any of that, so after one only liveness is checked.
 */
final class BatchWorkload implements Workload {
    private static final String QUEUE = "imports";
    private static final long VISIBILITY = 2 * SECOND;
    private static final long LONGEST_WAIT = 3 * SECOND;
    private static final Duration BACK_OFF = Duration.ofMillis(300);
    private static final Duration KEPT = Duration.ofHours(1);

    private final Simulation run;
    private final Chance chance;
    private final Map<String, Batch> batches = new LinkedHashMap<>();
    private final Map<String, Member> members = new LinkedHashMap<>();

    private static final class Batch {
        final List<Member> members = new ArrayList<>();

        /** The id of one more member, which its producer cancels long before it is due. */
        Optional<String> cancelled = Optional.empty();

        boolean mayBeSealed;
        boolean isSealed;

        /** The attempts at which its follow-up has been delivered. */
        final List<Integer> followUps = new ArrayList<>();
    }

    private static final class Member {
        final String id;
        final boolean dies;
        boolean isSent;

        /** Whether a handler has asked that it end. */
        boolean isHandled;

        Member(String id, boolean dies) {
            this.id = id;
            this.dies = dies;
        }
    }

    /** It has no frames, which would differ from one JVM to the next. */
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        Refusal(String message, Throwable cause) {
            super(message, cause, /* enableSuppression= */ false, /* writableStackTrace= */ false);
        }
    }

    BatchWorkload(Simulation run) {
        this.run = run;
        chance = run.chance;
    }

    @Override
    public void start() {
        run.startPrograms(chance.between(1, 3), 2 * SECOND, this::open);
        for (ClientProcess client : run.clients) {
            if (client.equals(run.survivor()) || chance.percent(50)) {
                WorkerOptions options = WorkerOptions.defaults()
                        .withConcurrency(chance.between(2, 4))
                        .withExecutor(task -> client.after(timeToHandle(), task));
                queue(client).work(options, delivery -> handle(client, delivery));
            }
        }
    }

    @Override
    public void finish() {
        // A member may be claimed for a worker that has stopped, and then so may its follow-up.
        long deadline = run.faults.recoveredAt() + Bounds.SETTLING + 3 * VISIBILITY + Bounds.WAKE_UP;
        run.runUntil(run.programsEnd + run.longestCallTimeout() + LONGEST_WAIT + Bounds.SLACK);
        WorkQueue.Async<String> queue = queue(run.survivor()).async();
        long lastDeadline = cancelTheRest(queue) ? Math.max(deadline, run.now() + Bounds.WAKE_UP) : deadline;
        while (countLive(run.calls.await("stats", queue.stats())) > 0) {
            run.check(run.now() < lastDeadline, () -> "The members of batches are not all handled");
            run.runUntil(run.now() + Bounds.SLACK);
        }

        List<String> dead = listDead(queue);
        batches.forEach((name, batch) -> require(
                !batch.isSealed || !batch.followUps.isEmpty(), () -> "A sealed batch has no follow-up: " + name));
        for (Member member : members.values()) {
            require(!member.isSent || member.isHandled, () -> "A member was lost: " + member.id);
            long listed = dead.stream().filter(member.id::equals).count();
            require(
                    listed == (member.dies && member.isHandled ? 1 : 0),
                    () -> member.id + " is listed as dead " + listed + " times");
        }
        long purged = run.calls.await(
                "purge",
                queue.purgeDeadLettersIf(
                        letter -> letter.lastStackTrace().orElse("").contains("the cause")));
        run.check(purged == dead.size(), () -> "A filter took " + purged + " of the dead letters " + dead);
    }

    /** Makes the cancellations that a producer did not get to, or that a restart has undone. Returns whether there were any. */
    private boolean cancelTheRest(WorkQueue.Async<String> queue) {
        boolean hasCancelled = false;
        for (Batch batch : batches.values()) {
            if (batch.cancelled.isPresent()) {
                hasCancelled |=
                        run.calls.await("cancel", queue.cancel(batch.cancelled.get())) == WorkQueue.Outcome.APPLIED;
            }
        }
        return hasCancelled;
    }

    @Override
    public boolean keeps(String key) {
        return key.endsWith("{" + QUEUE + "}:idle");
    }

    /** Closing a worker blocks, so the workers stay. */
    @Override
    public boolean goesOnSending(String operation) {
        return operation.equals(Script.QUEUE_CLAIM.operation());
    }

    static long countLive(QueueStats stats) {
        return stats.ready() + stats.delayed() + stats.inFlight();
    }

    private void open(ClientProcess client, Runnable next) {
        String name = "batch" + batches.size();
        Batch batch = new Batch();
        batches.put(name, batch);
        MessageBatch.Async<String> handle = queue(client).batch(name).async();
        Runnable fill = () -> fill(client, name, chance.between(0, 4), next);
        persist(client, "open " + name, () -> handle.open(Message.of(name)), opened -> {
            if (chance.percent(30)) {
                addAndCancel(client, name, fill);
            } else {
                fill.run();
            }
        });
    }

    private void addAndCancel(ClientProcess client, String name, Runnable next) {
        String id = name + ".cancelled";
        batches.get(name).cancelled = Optional.of(id);
        WorkQueue.Async<String> queue = queue(client).async();
        Message<String> member = Message.of(id).withId(id).withDelay(KEPT).withBatch(name);
        persist(
                client,
                "offer " + id,
                () -> queue.offer(member),
                answer -> persist(client, "cancel " + id, () -> queue.cancel(id), outcome -> next.run()));
    }

    private void fill(ClientProcess client, String name, int size, Runnable next) {
        Batch batch = batches.get(name);
        if (batch.members.size() == size) {
            batch.mayBeSealed = true;
            persist(
                    client,
                    "seal " + name,
                    () -> queue(client).batch(name).async().seal(),
                    exists -> {
                        require(exists, () -> "A batch was forgotten: " + name);
                        batch.isSealed = true;
                        next.run();
                    });
            return;
        }

        Member member = new Member(name + "." + batch.members.size(), chance.percent(30));
        batch.members.add(member);
        members.put(member.id, member);
        Message<String> message = Message.of(member.id)
                .withId(member.id)
                .withUniqueFor(KEPT)
                .withResultKeptFor(KEPT)
                .withBatch(name);
        Message<String> sent = chance.percent(30) ? message.withGroup("group" + chance.between(1, 2)) : message;
        persist(client, "offer " + member.id, () -> queue(client).async().offer(sent), answer -> {
            member.isSent = true;
            awaitResult(client, member);
            fill(client, name, size, next);
        });
    }

    private void awaitResult(ClientProcess client, Member member) {
        long wait = chance.upTo(LONGEST_WAIT);
        var waiting = queue(client).async().awaitResult(member.id, Duration.ofNanos(wait));
        run.calls.makeWaiting(client, "await " + member.id, wait, waiting, call -> {
            if (call.isAnswered()) {
                require(call.answer.isPresent(), () -> "A result was lost: " + call);
                call.answer.ifPresent(status -> checkStatus(member, status, call, wait));
            }
        });
    }

    private void checkStatus(Member member, MessageStatus status, Call<?> call, long wait) {
        if (status.state() == MessageStatus.State.PENDING) {
            require(call.end >= call.start + wait, () -> "A wait for a result ended early: " + call);
            return;
        }
        boolean isRight = member.dies
                ? status.state() == MessageStatus.State.DIED
                : status.result().equals(Optional.of("done " + member.id));
        require(member.isHandled && isRight, () -> "A wrong result: " + call);
        long endedAt = Math.max(call.start, Scheduler.timeOf(status.endedAt().orElseThrow()));
        require(
                call.end <= endedAt + Bounds.WAKE_UP || run.faults.disturbed(call.start, call.end),
                () -> "A waiter was told late: " + call);
    }

    /** A handler cannot block here. The worker waits for the settlement that it has begun, and repeats it if need be. */
    private void handle(ClientProcess client, Delivery<String> delivery) throws QueueWorkload.HandlerFailure {
        run.trace.add(() -> client + " receives " + delivery.payload() + ", attempt " + delivery.attempt());
        run.faults.delicateMoment(client);
        if (delivery.finishedBatch().isPresent()) {
            checkFollowUp(delivery, delivery.finishedBatch().get());
            return;
        } else if (run.now() < run.programsEnd && chance.percent(20)) {
            throw new QueueWorkload.HandlerFailure();
        }
        Member member = members.get(delivery.payload());
        member.isHandled = true;
        Delivery.Async async = delivery.async();
        run.calls.make(client, "report " + member.id, async.reportProgress(50, "half"), call -> {});
        CompletableFuture<Boolean> settled = member.dies
                ? async.deadLetter(new Refusal("refused", new Refusal("the cause", null)))
                : async.ackWith("done " + member.id);
        run.calls.make(client, "settle " + member.id, settled, call -> {});
    }

    private void checkFollowUp(Delivery<String> delivery, BatchStatus counts) {
        Batch batch = batches.get(delivery.payload());
        long dying = batch.members.stream().filter(member -> member.dies).count();
        require(
                batch.mayBeSealed && batch.members.stream().allMatch(member -> member.isHandled),
                () -> "A follow-up came early: " + counts);
        require(
                counts.cancelled() == (batch.cancelled.isPresent() ? 1 : 0)
                        && counts.died() == dying
                        && counts.succeeded() + dying == batch.members.size(),
                () -> "A follow-up has wrong counts: " + counts);
        require(!batch.followUps.contains(delivery.attempt()), () -> "A follow-up was sent twice: " + counts);
        batch.followUps.add(delivery.attempt());
    }

    private List<String> listDead(WorkQueue.Async<String> queue) {
        int pageSize = chance.between(1, 4);
        Page<QueuedMessage<String>> page = run.calls.await("list", queue.list(ListedState.DEAD, pageSize));
        List<String> ids = new ArrayList<>(page.map(QueuedMessage::id).items());
        while (page.next().isPresent()) {
            page = run.calls.await(
                    "list on", queue.list(ListedState.DEAD, page.next().get(), pageSize));
            ids.addAll(page.map(QueuedMessage::id).items());
        }
        return ids;
    }

    /** Repeats a call until it is answered, or the programs end. */
    private <T> void persist(
            ClientProcess client, String label, Supplier<CompletableFuture<T>> call, Consumer<T> then) {
        if (run.now() < run.programsEnd) {
            run.calls.make(client, label, call.get(), made -> {
                if (made.isAnswered()) {
                    then.accept(made.answer);
                } else {
                    client.after(BACK_OFF.toNanos(), () -> persist(client, label, call, then));
                }
            });
        }
    }

    private void require(boolean holds, Supplier<String> otherwise) {
        run.trace.require(holds || run.faults.hasRestarted(), otherwise);
    }

    private WorkQueue<String> queue(ClientProcess client) {
        QueueOptions options = QueueOptions.defaults()
                .withVisibilityTimeout(Duration.ofNanos(VISIBILITY))
                .withBackoff(BACK_OFF, BACK_OFF)
                .withMaxAttempts(1000);
        return client.baton.queue(QUEUE, PayloadCodec.utf8(), options);
    }

    private long timeToHandle() {
        return Math.min(chance.mostlyShort(VISIBILITY), Math.max(0, run.programsEnd - run.now()));
    }
}
