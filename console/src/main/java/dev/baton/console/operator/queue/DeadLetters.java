package dev.baton.console.operator.queue;

import static dev.baton.queue.ListedState.DEAD;
import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import dev.baton.BatonException;
import dev.baton.Page;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One queue's dead letters, of which there may be millions. Each walk through them holds one page at a time. */
public final class DeadLetters {
    /** A sample has a step's worth from each of so many places in the list. */
    private static final int MOST_PLACES = 64;

    /** So many are read however long that takes, so that a few hundred dead letters are always counted exactly. */
    private static final int LEAST_PLACES = 16;

    /** So many with their stack traces hold the server for a millisecond or two. */
    private static final int STEP = 50;

    private final WorkQueue<Payload> queue;

    /** What to do with dead letters. */
    public enum Action {
        REDRIVE,
        PURGE
    }

    /** How far a walk that changes dead letters has come, and where it goes on if its time ran out. */
    public record Progress(long changed, Optional<String> next) {}

    DeadLetters(WorkQueue<Payload> queue) {
        this.queue = queue;
    }

    /** Groups them by cause within a page's time. Of more than can be read in that, it takes a sample. */
    public Causes causes() {
        return causes(TimeLimit.FOR_A_PAGE);
    }

    /** As {@link #causes()}, with more or less time. */
    public Causes causes(Duration time) {
        QueueStats stats = queue.stats();
        Causes.Counter counter = new Causes.Counter(stats.readAt());
        if (stats.dead() == 0) {
            return counter.asAll();
        }
        TimeLimit limit = new TimeLimit(time);
        // Large payloads make a call's page short.
        int mostAtAPlace = Math.max(1, queue.list(DEAD, STEP).items().size());
        int places = IntMath.ceilingPowerOfTwo(
                (int) Math.min(MOST_PLACES, LongMath.divide(stats.dead(), mostAtAPlace, CEILING)));
        boolean hasReadAll = true;
        for (int turn = 0; turn < places; turn++) {
            // With its bits reversed, the places are spread over the whole list wherever the time runs out.
            long place = (Integer.toUnsignedLong(Integer.reverse(turn)) * places) >>> Integer.SIZE;
            long start = stats.dead() * place / places;
            long length = stats.dead() * (place + 1) / places - start;
            if (length > 0) {
                queue.deadLetters(start, (int) Math.min(length, mostAtAPlace)).forEach(counter::add);
                hasReadAll &= length <= mostAtAPlace;
                if (turn + 1 >= LEAST_PLACES && turn + 1 < places && limit.isOver()) {
                    return counter.asSampleOf(stats.dead());
                }
            }
        }
        return hasReadAll ? counter.asAll() : counter.asSampleOf(stats.dead());
    }

    /** Groups them by cause, and reads every one to do so. */
    public Causes exactCauses() {
        Causes.Counter counter = new Causes.Counter(queue.stats().readAt());
        Optional<String> cursor = Optional.empty();
        do {
            Page<QueuedMessage<Payload>> page = read(cursor, STEP);
            page.items().forEach(counter::add);
            cursor = page.next();
        } while (cursor.isPresent());
        return counter.asAll();
    }

    /** Returns up to {@code max} that fit a filter, the oldest first. A page whose time runs out is short, and has a cursor. */
    public Page<QueuedMessage<Payload>> search(DeadLetterFilter filter, Optional<String> after, int max) {
        TimeLimit limit = new TimeLimit(TimeLimit.FOR_A_PAGE);
        List<QueuedMessage<Payload>> found = new ArrayList<>();
        Optional<String> cursor = after;
        do {
            // A cursor leads past its whole page, so no page may hold more than there is room for.
            Page<QueuedMessage<Payload>> page = read(cursor, Math.min(STEP, max - found.size()));
            page.items().stream().filter(filter).forEach(found::add);
            cursor = page.next();
        } while (cursor.isPresent() && found.size() < max && !limit.isOver() && !Messages.isLarge(found));
        return Page.of(found, cursor);
    }

    /** Redrives or purges all that fit a filter and are dead now. Returns how many. */
    public long change(Action action, DeadLetterFilter filter) {
        if (filter.choosesAll()) {
            return action == Action.REDRIVE ? queue.redriveAll() : queue.purgeDeadLetters();
        }
        return change(action, filter, queue.stats().readAt(), Optional.empty(), TimeLimit.NONE).changed;
    }

    /**
     * Redrives or purges those that fit a filter, and that the operator may have seen.
     *
     * @param diedBy when the operator looked, on the server's clock. Any that died later is left alone
     * @param after where an earlier walk's time ran out
     */
    public Progress change(
            Action action, DeadLetterFilter filter, Instant diedBy, Optional<String> after, Duration time) {
        TimeLimit limit = new TimeLimit(time);
        long changed = 0;
        Optional<String> cursor = after;
        try {
            do {
                Page<QueuedMessage<Payload>> page = read(cursor, STEP);
                List<QueuedMessage<Payload>> seen = page.items().stream()
                        .takeWhile(dead -> !dead.diedAt().orElseThrow().isAfter(diedBy))
                        .toList();
                changed += change(action, seen.stream().filter(filter).toList());
                cursor = seen.size() < page.items().size() ? Optional.empty() : page.next();
            } while (cursor.isPresent() && !limit.isOver());
        } catch (BatonException e) {
            throw Messages.after(changed, e);
        }
        return new Progress(changed, cursor);
    }

    private long change(Action action, List<QueuedMessage<Payload>> chosen) {
        return action == Action.REDRIVE ? queue.redriveEach(chosen) : queue.purgeEach(chosen);
    }

    private Page<QueuedMessage<Payload>> read(Optional<String> cursor, int max) {
        return cursor.isPresent() ? queue.list(DEAD, cursor.get(), max) : queue.list(DEAD, max);
    }
}
