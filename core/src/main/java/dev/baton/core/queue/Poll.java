package dev.baton.core.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.UnavailableException;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.queue.PollState.Effect;
import dev.baton.core.queue.PollState.Event;
import dev.baton.core.store.DeliveryStore;
import dev.baton.core.store.PreparedCall;
import dev.baton.core.store.StoredMessage;
import dev.baton.core.wait.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call for messages. It claims, and if nothing is due it sleeps until it is woken, and claims again. {@link
 * PollState} decides, and this carries the effects out, with no monitor held.
 *
 * <p>A hint wakes one of a client's polls, and each poll that gets a message wakes the next, so a single message causes
 * no stampede. A poll is among the waiters from before its first claim, because a hint can overtake that claim's reply.
 */
final class Poll {
    /** In place of a count of messages. Such a poll ends, with none, as soon as it could have claimed one. */
    static final int ONLY_LOOK = 0;

    /** How long past its wait a poll may be held up by a server that does not answer. */
    private static final long LAST_CLAIM_TIMEOUT = MILLISECONDS.toNanos(500);

    private final Polls polls;
    private final Timers timers;
    private final OpenQueue queue;
    private final int count;
    private final boolean waits;
    private final long waitEnds;
    private final long backlogTimesOut;
    private final Wait<List<StoredMessage>> result = new Wait<>();

    private volatile PollState state;
    private volatile @Nullable CompletableFuture<DeliveryStore.Claimed> claim;
    private volatile Timers.@Nullable Timer backlogTimer;

    private Poll(Polls polls, OpenQueue queue, int count, Duration wait, long callTimesOut) {
        this.polls = polls;
        this.queue = queue;
        this.count = count;
        timers = polls.timing.timers();
        waits = !wait.isZero();
        waitEnds = timers.now() + wait.toNanos();
        backlogTimesOut = Math.max(waitEnds, callTimesOut);
        state = waits ? PollState.FIRST_CLAIM : PollState.ONLY_CLAIM;
    }

    /**
     * Returns a future that is empty if the wait runs out. Cancelling it leaves nothing claimed.
     *
     * @param callTimesOut until when, on the client's timers, even a shorter wait goes on through expired messages
     */
    static CompletableFuture<List<StoredMessage>> start(
            Polls polls, OpenQueue queue, int count, Duration wait, long callTimesOut) {
        Poll poll = new Poll(polls, queue, count, wait, callTimesOut);
        if (polls.waits.admit(queue, poll.result)) {
            if (poll.waits) {
                polls.waiting.enter(queue.name(), poll);
            }
            Futures.when(poll.result, poll::leave);
            poll.claim(false);
        }
        return poll.result;
    }

    boolean isAsleep() {
        return state == PollState.ASLEEP;
    }

    /** Returns false if this poll will not claim again, so that another must be woken. */
    boolean wake() {
        return on(Event.WOKEN).canBeWoken();
    }

    private PollState on(Event event) {
        return on(event, null, null);
    }

    /** Returns the state that the event met. */
    private PollState on(Event event, DeliveryStore.@Nullable Claimed answer, @Nullable Throwable failure) {
        PollState before;
        PollState.Transition transition;
        synchronized (this) {
            before = state;
            transition = before.on(event);
            state = transition.next();
        }
        for (Effect effect : transition.effects()) {
            switch (effect) {
                case CLAIM -> claim(false);
                case CLAIM_FURTHER -> claim(true);
                case AWAIT_NEXT_DUE ->
                    requireNonNull(answer).nextDue().ifPresent(nanos -> polls.waiting.pollWhenDue(queue.name(), nanos));
                case TIME_WAIT -> raiseAt(timers, waitEnds, Event.WAIT_OVER);
                case TIME_BACKLOG -> timeBacklog();
                case TIME_LAST_CLAIM -> timeLastClaim();
                case DELIVER -> deliver(requireNonNull(answer).messages());
                case GIVE_BACK -> queue.giveBack(requireNonNull(answer).messages());
                case END_EMPTY -> result.complete(List.of());
                case FAIL -> result.completeExceptionally(requireNonNull(failure));
                case FAIL_BEHIND_BACKLOG ->
                    result.completeExceptionally(new UnavailableException("A poll of " + queue + " got no message:"
                            + " its time went on discarding expired ones. The next poll goes on from there"));
                case WAKE_ANOTHER -> polls.wake(queue.name());
            }
        }
        return before;
    }

    private void claim(boolean looksFurther) {
        PreparedCall<DeliveryStore.Claimed> next =
                queue.store().deliveries().claim(count, Duration.ofNanos(wakeFor()), looksFurther);
        next.ifAbandoned(late -> queue.giveBack(late.messages()));
        claim = next.answer();
        if (!result.isDone()) {
            Futures.when(next.answer(), this::answered, failure -> on(Event.CLAIM_FAILED, null, failure));
            next.send();
        }
    }

    /** Returns how long the server should keep this client among those to wake, for the sake of its other polls too. */
    private long wakeFor() {
        if (!waits) {
            return 0;
        }
        boolean alone = !polls.waiting.hasOtherThan(queue.name(), this);
        // Each regular poll registers the client again.
        return Math.max(waitEnds - timers.now(), alone ? 0 : 2 * polls.waiting.interval());
    }

    private void answered(DeliveryStore.Claimed answer) {
        Event event = switch (answer.kind()) {
            case MESSAGES -> Event.GOT_MESSAGES;
            case NOTHING_DUE -> Event.NOTHING_DUE;
            case ASK_AGAIN -> count == ONLY_LOOK ? Event.GOT_MESSAGES : Event.ASK_AGAIN;
        };
        on(event, answer, null);
    }

    private void deliver(List<StoredMessage> messages) {
        if (!result.complete(messages)) {
            queue.giveBack(messages);
        }
    }

    private void timeBacklog() {
        if (backlogTimer == null) {
            backlogTimer = raiseAt(timers, backlogTimesOut, Event.BACKLOG_TIMED_OUT);
        }
    }

    /** It is a call's timeout, so a test that moves the clock does not cut it short. */
    private void timeLastClaim() {
        Timers realTime = polls.timing.realTime();
        raiseAt(realTime, realTime.now() + LAST_CLAIM_TIMEOUT, Event.LAST_CLAIM_TIMED_OUT);
    }

    private Timers.Timer raiseAt(Timers clock, long time, Event event) {
        Timers.Timer timer = clock.at(time, () -> on(event));
        Futures.when(result, timer::cancel);
        return timer;
    }

    private void leave() {
        if (waits) {
            polls.waiting.leave(queue.name(), this);
        }
        on(Event.CANCELLED);
        CompletableFuture<DeliveryStore.Claimed> last = claim;
        if (last != null) {
            last.cancel(false);
        }
    }
}
