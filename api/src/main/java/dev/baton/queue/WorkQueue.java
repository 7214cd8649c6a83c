package dev.baton.queue;

import dev.baton.OutcomeUnknownException;
import dev.baton.Page;
import dev.baton.Registration;
import dev.baton.UnavailableException;
import dev.baton.WaitInterruptedException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A queue that delivers each message at least once: by priority, then by due time to the millisecond, then in order of
 * arrival. A delivered message is hidden for the visibility timeout, and falls due again unless it is settled. Each
 * send and change takes effect at most once. {@linkplain Message#withGroup Groups} take turns, and that order holds
 * within each.
 *
 * @param <T> the payload's type
 */
public interface WorkQueue<T> {
    /** What became of a change to one message. */
    enum Outcome {
        /** It took effect. */
        APPLIED,
        /** The queue has no message with that id. */
        NOT_FOUND,
        /** The message's state rules it out. */
        WRONG_STATE
    }

    /** Returns this queue's name. */
    String name();

    /** Adds a message that is due now, as {@link #sendAfter} does. */
    default String send(T payload) {
        return sendAfter(payload, Duration.ZERO);
    }

    /**
     * Adds a message that is due after {@code delay}, and returns its id.
     *
     * @throws QueueFullException if the queue is at its capacity
     */
    String sendAfter(T payload, Duration delay);

    /** Adds a message, unless it is a duplicate, the queue is full or its batch is closed. */
    SendResult offer(Message<T> message);

    /**
     * Offers messages in order, and returns a result for each. They go in steps of up to 250, and fewer with groups. If
     * a step fails after another has succeeded, this throws {@link OutcomeUnknownException}, so give them ids to make a
     * repeat safe.
     */
    List<SendResult> offerAll(List<Message<T>> messages);

    /** Takes the next message if one is due. */
    default Optional<Delivery<T>> poll() {
        return poll(Duration.ZERO);
    }

    /**
     * Takes the next message, waiting up to {@code wait} for one to fall due. Once the server has answered that none is
     * due, the wait rides out an outage. When it is over the poll looks once more, which takes half a second at most. A
     * message that cannot be decoded goes to the dead letters.
     *
     * @throws UnavailableException also if getting past messages that have expired, or cannot be decoded, outlasts both
     *     the wait and the call timeout
     * @throws WaitInterruptedException if the wait is not zero and the thread is interrupted
     */
    Optional<Delivery<T>> poll(Duration wait);

    /**
     * As {@link #poll(Duration)}, for up to {@code max} messages, which is at most 250. It waits only for the first.
     */
    List<Delivery<T>> pollBatch(int max, Duration wait);

    /**
     * Starts a worker. It claims only as many messages as it can start, extends their visibility while the handler
     * runs, and rides out outages. A handler whose message has gone to another consumer is interrupted. An idle worker
     * takes no thread, and keeps the JVM alive until it is closed.
     *
     * <p>Closing the worker waits out the grace period, and interrupts the handlers that are left. Each then has up to
     * 5 seconds to return, and its message goes back without counting the attempt, unless it has settled that itself. A
     * handler may close its own worker, and is then neither waited for nor interrupted. One that has called
     * {@code System.exit} has failed its attempt.
     */
    Registration work(WorkerOptions options, MessageHandler<T> handler);

    /**
     * Returns the first of the live workers, in the order of their ids. {@code max} is at most 250. A worker is listed until
     * it is closed, or has been silent for 30 seconds.
     */
    Page<WorkerStatus> workers(int max);

    /** As {@link #workers(int)}, from an earlier page's cursor. It skips none, whichever have left meanwhile. */
    Page<WorkerStatus> workers(String cursor, int max);

    /**
     * Sends {@code message} once for each tick, however many instances declare a schedule of this name. Ticks that pass
     * while none can are made up for by one message, within 30 days, unless the schedule {@linkplain
     * Schedule#skippingMissedTicks skips them}. It ignores the capacity, and does not block.
     *
     * <p>With other ticks or another message, it supersedes what has this name. This client's earlier registration is closed.
     * Those of other clients, and any that join them, send nothing for as long as some instance declares the changed one.
     *
     * <p>If the message has an id, a tick sends nothing while the last run waits or is in flight. One that is a dead letter
     * gives its id up.
     */
    Registration repeat(String name, Schedule schedule, Message<T> message);

    /**
     * Stops a schedule on every instance that has declared it so far, and returns whether there was one. Its messages stay.
     * A later {@link #repeat} declares it anew.
     */
    boolean removeSchedule(String name);

    /** Returns the first of the schedules, in the order of their names. {@code max} is at most 250. */
    Page<ScheduleStatus> schedules(int max);

    /** As {@link #schedules(int)}, from an earlier page's cursor. It skips none, whichever have been removed meanwhile. */
    Page<ScheduleStatus> schedules(String cursor, int max);

    /** Returns the message with this id. */
    Optional<QueuedMessage<T>> find(String id);

    /**
     * Returns how the latest message with this id stands whose {@linkplain Message#withResultKeptFor result is kept}. It
     * is empty if there is none, or the time for its result is over.
     */
    Optional<MessageStatus> status(String id);

    /**
     * As {@link #status}, but waits up to {@code wait} while the message is pending. So it returns once that has
     * succeeded, died, expired or been cancelled. After the server's first answer, the wait rides out an outage.
     *
     * @throws WaitInterruptedException if the thread is interrupted
     */
    Optional<MessageStatus> awaitResult(String id, Duration wait);

    /** Returns the handle of a batch of this queue's messages. It makes no call. */
    MessageBatch<T> batch(String name);

    /**
     * Returns the first of the batches that are sealed and still wait for members to end, in the order of their names.
     * {@code max} is at most 250.
     */
    Page<BatchStatus> sealedBatches(int max);

    /** As {@link #sealedBatches(int)}, from an earlier page's cursor. It skips none, whichever have finished meanwhile. */
    Page<BatchStatus> sealedBatches(String cursor, int max);

    /**
     * Returns the first page of the messages in a state: up to {@code max}, which is at most 250, or about 256 KiB. It
     * first clears the queue of expired messages, as {@link #stats} does.
     */
    Page<QueuedMessage<T>> list(ListedState state, int max);

    /**
     * Returns the page that a cursor of this queue and state leads to. A message that stays as it is comes exactly once,
     * whatever else is added or removed between two pages.
     */
    Page<QueuedMessage<T>> list(ListedState state, String cursor, int max);

    /** Removes a message that is not in flight. */
    Outcome cancel(String id);

    /** Makes a delayed or ready message due after {@code delay}. */
    Outcome reschedule(String id, Duration delay);

    /** Makes a delayed or ready message due at a time on the server's clock. */
    Outcome reschedule(String id, Instant time);

    /**
     * Makes a message that is delayed, or waits for a retry, due now. Its attempts stay counted. One that is due already
     * keeps its place, and the outcome is {@link Outcome#WRONG_STATE}.
     */
    Outcome runNow(String id);

    /**
     * Returns up to {@code max} dead letters, the oldest first, after skipping some. {@code max} is at most 250.
     * To page through them while any are removed, use {@link #list}.
     */
    List<QueuedMessage<T>> deadLetters(long skip, int max);

    /** Makes a dead letter due now, with no attempts counted and no time to live. */
    Outcome redrive(String id);

    /**
     * Redrives the dead letters that there are now, and returns how many. It goes in steps, and fails as
     * {@link #offerAll} does.
     */
    long redriveAll();

    /**
     * As {@link #redriveAll()}, for dead letters that this queue has listed or found. One that has been redriven or removed
     * since is left alone, even if it has died again or another message has its id.
     *
     * @throws IllegalArgumentException if one was not read as a dead letter of this queue
     */
    long redriveEach(List<QueuedMessage<T>> deadLetters);

    /**
     * As {@link #redriveAll()}, for those that pass a filter. The filter runs on the calling thread, or on the executor for
     * the asynchronous form. If it throws, so does this, and the earlier steps stay done.
     */
    long redriveIf(Predicate<? super QueuedMessage<T>> filter);

    /**
     * Removes the dead letters that there are now, and returns how many. It goes in steps, and fails as
     * {@link #offerAll} does.
     */
    long purgeDeadLetters();

    /** As {@link #purgeDeadLetters()}, for some that were read before, as for {@link #redriveEach}. */
    long purgeEach(List<QueuedMessage<T>> deadLetters);

    /** As {@link #purgeDeadLetters()}, for those that pass a filter, which runs as for {@link #redriveIf(Predicate)}. */
    long purgeDeadLettersIf(Predicate<? super QueuedMessage<T>> filter);

    /**
     * Returns the counts by state, after clearing the queue of expired messages.
     *
     * @throws UnavailableException also if that outlasts the call timeout. The next call goes on from there
     */
    QueueStats stats();

    /**
     * Returns how many attempts completed and failed in each interval of ten seconds that reaches into the last
     * {@code period}, which is at most an hour. The oldest comes first, and the last is still running.
     */
    List<Throughput> throughput(Duration period);

    /** Stops deliveries to every consumer. Sending and settling go on. */
    void pause();

    /** Ends a pause. */
    void resume();

    /** Returns the handle of a {@linkplain Message#withGroup group}. It makes no call. */
    MessageGroup group(String name);

    /**
     * Returns up to {@code max} of the groups that have messages or are paused, in the order of their names' UTF-8
     * bytes. {@code max} is at most 250.
     */
    Page<GroupStats> groups(int max);

    /** Returns the page that follows another. No group that is there all the while is skipped or repeated. */
    Page<GroupStats> groups(String cursor, int max);

    /**
     * Replaces the limits that are stored with the queue by those that this handle's options set: the {@linkplain
     * QueueOptions#withMaxAttempts attempts} and the {@linkplain QueueOptions#withGroupConcurrency group concurrency}.
     * One that they do not set stays as it is. {@link #stats} has both.
     *
     * @throws IllegalStateException if they set neither
     */
    void storeLimits();

    /**
     * Removes every message, every pause and the stored limits. The server frees the memory in the background.
     */
    void delete();

    /** Returns the asynchronous form. */
    Async<T> async();

    /**
     * The operations of a {@link WorkQueue}, without blocking.
     *
     * @param <T> the payload's type
     */
    interface Async<T> {
        /** As {@link WorkQueue#send}. */
        default CompletableFuture<String> send(T payload) {
            return sendAfter(payload, Duration.ZERO);
        }

        /** As {@link WorkQueue#sendAfter}. */
        CompletableFuture<String> sendAfter(T payload, Duration delay);

        /** As {@link WorkQueue#offer}. */
        CompletableFuture<SendResult> offer(Message<T> message);

        /** As {@link WorkQueue#offerAll}. */
        CompletableFuture<List<SendResult>> offerAll(List<Message<T>> messages);

        /** As {@link WorkQueue#poll()}. */
        default CompletableFuture<Optional<Delivery<T>>> poll() {
            return poll(Duration.ZERO);
        }

        /** As {@link WorkQueue#poll(Duration)}. */
        CompletableFuture<Optional<Delivery<T>>> poll(Duration wait);

        /** As {@link WorkQueue#pollBatch}. */
        CompletableFuture<List<Delivery<T>>> pollBatch(int max, Duration wait);

        /** As {@link WorkQueue#workers(int)}. */
        CompletableFuture<Page<WorkerStatus>> workers(int max);

        /** As {@link WorkQueue#workers(String, int)}. */
        CompletableFuture<Page<WorkerStatus>> workers(String cursor, int max);

        /** As {@link WorkQueue#removeSchedule}. */
        CompletableFuture<Boolean> removeSchedule(String name);

        /** As {@link WorkQueue#schedules(int)}. */
        CompletableFuture<Page<ScheduleStatus>> schedules(int max);

        /** As {@link WorkQueue#schedules(String, int)}. */
        CompletableFuture<Page<ScheduleStatus>> schedules(String cursor, int max);

        /** As {@link WorkQueue#find}. */
        CompletableFuture<Optional<QueuedMessage<T>>> find(String id);

        /** As {@link WorkQueue#status}. */
        CompletableFuture<Optional<MessageStatus>> status(String id);

        /** As {@link WorkQueue#awaitResult}. Cancelling the future ends the wait, and leaves the message alone. */
        CompletableFuture<Optional<MessageStatus>> awaitResult(String id, Duration wait);

        /** As {@link WorkQueue#sealedBatches(int)}. */
        CompletableFuture<Page<BatchStatus>> sealedBatches(int max);

        /** As {@link WorkQueue#sealedBatches(String, int)}. */
        CompletableFuture<Page<BatchStatus>> sealedBatches(String cursor, int max);

        /** As {@link WorkQueue#list(ListedState, int)}. */
        CompletableFuture<Page<QueuedMessage<T>>> list(ListedState state, int max);

        /** As {@link WorkQueue#list(ListedState, String, int)}. */
        CompletableFuture<Page<QueuedMessage<T>>> list(ListedState state, String cursor, int max);

        /** As {@link WorkQueue#cancel}. */
        CompletableFuture<Outcome> cancel(String id);

        /** As {@link WorkQueue#reschedule(String, Duration)}. */
        CompletableFuture<Outcome> reschedule(String id, Duration delay);

        /** As {@link WorkQueue#reschedule(String, Instant)}. */
        CompletableFuture<Outcome> reschedule(String id, Instant time);

        /** As {@link WorkQueue#runNow}. */
        CompletableFuture<Outcome> runNow(String id);

        /** As {@link WorkQueue#deadLetters}. */
        CompletableFuture<List<QueuedMessage<T>>> deadLetters(long skip, int max);

        /** As {@link WorkQueue#redrive}. */
        CompletableFuture<Outcome> redrive(String id);

        /** As {@link WorkQueue#redriveAll()}. */
        CompletableFuture<Long> redriveAll();

        /** As {@link WorkQueue#redriveEach}. */
        CompletableFuture<Long> redriveEach(List<QueuedMessage<T>> deadLetters);

        /** As {@link WorkQueue#redriveIf(Predicate)}. */
        CompletableFuture<Long> redriveIf(Predicate<? super QueuedMessage<T>> filter);

        /** As {@link WorkQueue#purgeDeadLetters()}. */
        CompletableFuture<Long> purgeDeadLetters();

        /** As {@link WorkQueue#purgeEach}. */
        CompletableFuture<Long> purgeEach(List<QueuedMessage<T>> deadLetters);

        /** As {@link WorkQueue#purgeDeadLettersIf(Predicate)}. */
        CompletableFuture<Long> purgeDeadLettersIf(Predicate<? super QueuedMessage<T>> filter);

        /** As {@link WorkQueue#stats}. */
        CompletableFuture<QueueStats> stats();

        /** As {@link WorkQueue#throughput}. */
        CompletableFuture<List<Throughput>> throughput(Duration period);

        /** As {@link WorkQueue#pause}. */
        CompletableFuture<@Nullable Void> pause();

        /** As {@link WorkQueue#resume}. */
        CompletableFuture<@Nullable Void> resume();

        /** As {@link WorkQueue#groups(int)}. */
        CompletableFuture<Page<GroupStats>> groups(int max);

        /** As {@link WorkQueue#groups(String, int)}. */
        CompletableFuture<Page<GroupStats>> groups(String cursor, int max);

        /** As {@link WorkQueue#storeLimits}. */
        CompletableFuture<@Nullable Void> storeLimits();

        /** As {@link WorkQueue#delete}. */
        CompletableFuture<@Nullable Void> delete();
    }
}
