package dev.baton.console.operator.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.baton.queue.WorkQueue.Outcome.APPLIED;
import static dev.baton.queue.WorkQueue.Outcome.NOT_FOUND;

import dev.baton.BatonException;
import dev.baton.OutcomeUnknownException;
import dev.baton.Page;
import dev.baton.core.queue.SeenMessages;
import dev.baton.core.store.QueueStore.Change;
import dev.baton.internal.Checks;
import dev.baton.queue.ListedState;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One queue's messages, and changes to those that an operator has chosen by their ids.
 *
 * <p>An id may have passed to another message since the operator saw it. So a change takes {@code seenAt}, the server's time
 * then. The server leaves alone a message that was sent or has died since, in the same step.
 */
public final class Messages {
    /** For an operator who names messages without having been shown them. */
    public static final Instant ANY_TIME = Instant.MAX;

    /** The most messages that one change may take. */
    public static final int MOST_CHOSEN = 10_000;

    private static final int STEP = 100;

    /** A page ends early once its payloads are this large. */
    private static final long MOST_BYTES = 8 << 20;

    private static final String GONE = "is not in the queue";

    private final WorkQueue<Payload> queue;

    /**
     * The messages in flight that were started first.
     *
     * @param isComplete false if there are more in flight than were looked at
     */
    public record Running(List<QueuedMessage<Payload>> longest, boolean isComplete) {
        public static final Running NONE = new Running(List.of(), true);
    }

    Messages(WorkQueue<Payload> queue) {
        this.queue = queue;
    }

    /** Returns the state under which a message is listed. */
    public static ListedState stateOf(QueuedMessage<?> message) {
        return switch (message.state()) {
            case READY -> ListedState.READY;
            case DELAYED -> message.attempt() > 0 ? ListedState.RETRYING : ListedState.DELAYED;
            case IN_FLIGHT -> ListedState.IN_FLIGHT;
            case DEAD -> ListedState.DEAD;
        };
    }

    /** Returns a state as it is typed, such as {@code in-flight}. */
    public static String wordFor(ListedState state) {
        return state.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static ListedState stateNamed(String word) {
        return Stream.of(ListedState.values())
                .filter(state -> wordFor(state).equalsIgnoreCase(word.replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The state must be ready, delayed, retrying, in-flight or dead, but is \"" + word + "\""));
    }

    /** Returns up to {@code max} in a state. A page whose time or room runs out is short, and has a cursor. */
    public Page<QueuedMessage<Payload>> list(ListedState state, Optional<String> after, int max) {
        TimeLimit limit = new TimeLimit(TimeLimit.FOR_A_PAGE);
        List<QueuedMessage<Payload>> found = new ArrayList<>();
        Optional<String> cursor = after;
        do {
            Page<QueuedMessage<Payload>> page = read(state, cursor, Math.min(STEP, max - found.size()));
            found.addAll(page.items());
            cursor = page.next();
        } while (cursor.isPresent() && found.size() < max && !limit.isOver() && !isLarge(found));
        return Page.of(found, cursor);
    }

    /** Returns up to {@code max} in flight, the longest first. The queue lists them in another order, so this reads on. */
    public Running running(int max) {
        return running(max, TimeLimit.FOR_A_PAGE);
    }

    /** As {@link #running(int)}, with more or less time than a page has. */
    public Running running(int max, Duration time) {
        return running(read(ListedState.IN_FLIGHT, Optional.empty(), STEP), max, new TimeLimit(time));
    }

    Running running(Page<QueuedMessage<Payload>> first, int max, TimeLimit limit) {
        Page<QueuedMessage<Payload>> page = first;
        List<QueuedMessage<Payload>> longest = longestOf(page.items(), max);
        while (page.next().isPresent() && !limit.isOver()) {
            page = read(ListedState.IN_FLIGHT, page.next(), STEP);
            List<QueuedMessage<Payload>> both = new ArrayList<>(longest);
            both.addAll(page.items());
            longest = longestOf(both, max);
        }
        return new Running(longest, page.next().isEmpty());
    }

    /** One that is extended meanwhile is listed twice. One that version 0.1 has, whose start is not known, comes last. */
    private static List<QueuedMessage<Payload>> longestOf(List<QueuedMessage<Payload>> inFlight, int max) {
        Set<String> ids = new LinkedHashSet<>();
        return inFlight.stream()
                .filter(message -> ids.add(message.id()))
                .sorted(Comparator.comparing(message -> message.startedAt().orElse(Instant.MAX)))
                .limit(max)
                .toList();
    }

    /** Makes delayed and retrying messages due. */
    public Tally runNow(List<String> ids, Instant seenAt) {
        return changeEach(ids, Change.RUN_NOW, seenAt);
    }

    /**
     * Makes up to {@link #MOST_CHOSEN} messages due that wait for a retry, and returns how many. They are all listed first,
     * since one that failed again at once would otherwise be met again, and use up its attempts.
     */
    public long runRetriesNow() {
        Map<String, Instant> sentAtById = new LinkedHashMap<>();
        Optional<String> cursor = Optional.empty();
        do {
            Page<QueuedMessage<Payload>> page =
                    read(ListedState.RETRYING, cursor, Math.min(STEP, MOST_CHOSEN - sentAtById.size()));
            page.items().forEach(message -> sentAtById.put(message.id(), message.sentAt()));
            cursor = page.next();
        } while (cursor.isPresent() && sentAtById.size() < MOST_CHOSEN);

        long changed = 0;
        try {
            for (Map.Entry<String, Instant> retry : sentAtById.entrySet()) {
                changed +=
                        SeenMessages.change(queue, retry.getKey(), Change.RUN_NOW, retry.getValue()) == APPLIED ? 1 : 0;
            }
        } catch (BatonException e) {
            throw after(changed, e);
        }
        return changed;
    }

    /** Removes messages that are not in flight. */
    public Tally cancel(List<String> ids, Instant seenAt) {
        return changeEach(ids, Change.CANCEL, seenAt);
    }

    /** Redrives or purges those that are dead letters. */
    public Tally changeDead(DeadLetters.Action action, List<String> ids, Instant seenAt) {
        return changeEach(ids, action == DeadLetters.Action.REDRIVE ? Change.REDRIVE : Change.PURGE, seenAt);
    }

    private Tally changeEach(List<String> ids, Change change, Instant seenAt) {
        checkArgument(
                !ids.isEmpty() && ids.size() <= MOST_CHOSEN,
                "Choose from 1 to %s messages, not %s",
                MOST_CHOSEN,
                ids.size());
        ids.forEach(id -> Checks.name("message id", id));
        List<Tally.LeftAlone> leftAlone = new ArrayList<>();
        long changed = 0;
        try {
            for (String id : new LinkedHashSet<>(ids)) {
                WorkQueue.Outcome outcome = SeenMessages.change(queue, id, change, seenAt);
                if (outcome == APPLIED) {
                    changed++;
                } else {
                    String reason = outcome == NOT_FOUND ? whyNotFound(id, seenAt) : whyWrongState(id, change);
                    leftAlone.add(new Tally.LeftAlone(id, reason));
                }
            }
        } catch (BatonException e) {
            throw after(changed, e);
        }
        return new Tally(changed, leftAlone);
    }

    private String whyNotFound(String id, Instant seenAt) {
        return queue.find(id)
                .map(message -> message.sentAt().isAfter(seenAt) || seenAt.equals(ANY_TIME)
                        ? "is now the id of a later message"
                        : "has died since it was shown")
                .orElse(GONE);
    }

    private String whyWrongState(String id, Change change) {
        return switch (change) {
            case CANCEL -> "is in flight, and so cannot be cancelled";
            case REDRIVE, PURGE -> "is not a dead letter";
            case RUN_NOW -> queue.find(id).map(Messages::whyNotRunNow).orElse(GONE);
        };
    }

    private static String whyNotRunNow(QueuedMessage<?> message) {
        return switch (message.state()) {
            case DEAD -> "is a dead letter";
            case IN_FLIGHT -> "is in flight";
            case READY -> "is due already";
            case DELAYED -> "has just been put off again";
        };
    }

    /** Returns a step's failure, which must not say that nothing has happened if earlier steps have changed something. */
    static BatonException after(long changed, BatonException failure) {
        return changed == 0
                ? failure
                : new OutcomeUnknownException(
                        "It stopped after at least " + changed + " were changed: " + failure.getMessage(), failure);
    }

    static boolean isLarge(List<QueuedMessage<Payload>> page) {
        return page.stream().mapToLong(message -> message.payload().size()).sum() > MOST_BYTES;
    }

    private Page<QueuedMessage<Payload>> read(ListedState state, Optional<String> cursor, int max) {
        return cursor.isPresent() ? queue.list(state, cursor.get(), max) : queue.list(state, max);
    }
}
