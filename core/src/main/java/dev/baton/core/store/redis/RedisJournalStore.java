package dev.baton.core.store.redis;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.baton.core.async.Futures;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.store.JournalStore;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.VersionWitness;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.JournalEntry;
import dev.baton.counter.JournalGapException;
import dev.baton.lua.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A journal's calls, to the scripts {@code journal/control} and {@code journal/read}. The family's own scripts append its
 * entries.
 *
 * @param <E> the family's entries
 */
final class RedisJournalStore<E extends JournalEntry> implements JournalStore<E> {
    // In place of a capacity.
    private static final long TURN_OFF = 0;
    private static final long FURTHER_STEP = -1;

    private static final long NANOS_PER_MICRO = 1000;

    /** A statement without a cursor starts from the newest entry. The script takes the same number for either end. */
    private static final JournalCursor NEWEST = JournalCursor.OLDEST_KEPT;

    private static final Outcome[] OUTCOMES = {
        Outcome.FOUND, Outcome.OFF, Outcome.TRIMMED, Outcome.UNKNOWN_CURSOR, Outcome.CURSOR_OF_ANOTHER_ROW
    };

    private final CallPath path;
    private final ObjectName name;
    private final VersionWitness witness;
    private final Function<JournalRecord, E> toEntry;
    private final Route reads;
    private final Route controls;

    /**
     * The keys of the object that has the journal.
     *
     * @param first its first key
     * @param rows the hash whose rows the journal records, by its name behind the fence
     * @param fenced the hash that the fence replaces
     * @param renamed that hash's name from then on
     * @param lapses a sorted set of what can lapse, by when
     */
    record Keys(String first, String rows, String fenced, String renamed, String lapses) {}

    private enum Outcome {
        FOUND,
        OFF,
        TRIMMED,
        UNKNOWN_CURSOR,
        CURSOR_OF_ANOTHER_ROW
    }

    /** {@code tooManyRows} is how many rows there are if the capacity cannot take them, and otherwise 0. */
    private record ControlReply(boolean wasOn, boolean hasMoreToDo, long tooManyRows) {}

    private record ReadReply<E>(
            Outcome outcome, boolean isOverdue, boolean hasMore, boolean isCutShort, List<E> entries) {}

    private record PlaceReply(Outcome outcome, Optional<JournalCursor> cursor) {}

    private record StoredStatus(long capacity, long size, boolean isOpening, JournalCursor end)
            implements Journal.Status {}

    private record StoredPage<E>(List<E> entries, JournalCursor next, boolean hasMore) implements Journal.Page<E> {}

    private record StoredStatement<E>(List<E> entries, Optional<JournalCursor> older, boolean isCutShort)
            implements Journal.Statement<E> {}

    RedisJournalStore(
            CallPath path, ObjectName name, VersionWitness witness, Keys keys, Function<JournalRecord, E> toEntry) {
        this.path = path;
        this.name = name;
        this.witness = witness;
        this.toEntry = toEntry;
        String journal = keyBeside(keys.first);
        reads = Route.of(Script.JOURNAL_READ, Route.Effect.READ, name, List.of(journal, keys.rows, keys.lapses));
        controls = Route.of(
                Script.JOURNAL_CONTROL,
                Route.Effect.WITH_RECEIPT,
                name,
                List.of(journal, keys.rows, keys.fenced, keys.renamed, RedisVersionStore.keyBeside(keys.first)));
    }

    /** Returns the journal's key. */
    static String keyBeside(String objectKey) {
        return objectKey + ":journal";
    }

    @Override
    public CompletableFuture<Step> enable(long capacity) {
        return Futures.map(control(capacity), reply -> {
            checkArgument(
                    reply.tooManyRows == 0,
                    "capacity is %s, but the journal of %s would open with %s entries. It stays off",
                    capacity,
                    name,
                    reply.tooManyRows);
            return new Step(reply.wasOn, reply.hasMoreToDo);
        });
    }

    @Override
    public CompletableFuture<Boolean> takeFurtherStep() {
        return Futures.map(control(FURTHER_STEP), ControlReply::hasMoreToDo);
    }

    @Override
    public CompletableFuture<Boolean> disable() {
        return Futures.map(control(TURN_OFF), ControlReply::wasOn);
    }

    @Override
    public CompletableFuture<Optional<Journal.Status>> status() {
        return path.submitAlone(new Call<>(reads, request -> request.arg("status"), reply -> {
            if (reply.oneOf(OUTCOMES) == Outcome.OFF) {
                return Optional.empty();
            }
            // Whether something is overdue, which only matters to those who read entries.
            reply.flag();
            return Optional.of(new StoredStatus(
                    reply.number(), reply.number(), reply.flag(), JournalCursor.of(reply.number(), reply.time())));
        }));
    }

    @Override
    public CompletableFuture<Reading<Journal.Page<E>>> read(JournalCursor after, int max) {
        return Futures.map(entries("after", after, max, request -> {}), reply -> {
            // Only an empty journal has nothing after OLDEST_KEPT. To go on from that cursor would hide a later gap.
            JournalCursor unmoved = after.equals(JournalCursor.OLDEST_KEPT) ? JournalCursor.START : after;
            JournalCursor next = reply.entries.isEmpty() ? unmoved : lastCursor(reply);
            return new Reading<>(
                    new StoredPage<>(reply.entries, next, reply.hasMore || reply.isOverdue), reply.isOverdue);
        });
    }

    @Override
    public CompletableFuture<Reading<Journal.Statement<E>>> statement(
            @Nullable String row, @Nullable JournalCursor before, int max) {
        JournalCursor cursor = requireNonNullElse(before, NEWEST);
        return Futures.map(
                entries(
                        "before",
                        cursor,
                        max,
                        request -> Optional.ofNullable(row).ifPresent(request::arg)),
                reply -> {
                    Optional<JournalCursor> older = reply.hasMore ? Optional.of(lastCursor(reply)) : Optional.empty();
                    return new Reading<>(
                            new StoredStatement<>(reply.entries, older, reply.isCutShort), reply.isOverdue);
                });
    }

    @Override
    public CompletableFuture<Optional<JournalCursor>> firstSince(Instant time) {
        // Entries' times are whole microseconds, so a time between two is rounded up.
        long micros = MICROSECONDS.convert(Duration.between(Instant.EPOCH, time).plusNanos(NANOS_PER_MICRO - 1));
        return Futures.map(
                path.submitAlone(
                        new Call<>(reads, request -> request.arg("since").arg(micros), this::readPlace)),
                place -> {
                    if (place.outcome == Outcome.OFF) {
                        throw isOff();
                    }
                    return place.cursor;
                });
    }

    private PlaceReply readPlace(Reply reply) {
        Outcome outcome = reply.oneOf(OUTCOMES);
        return new PlaceReply(
                outcome,
                reply.hasMore() ? Optional.of(JournalCursor.of(reply.number(), reply.time())) : Optional.empty());
    }

    private IllegalStateException isOff() {
        return new IllegalStateException(
                "The journal of " + name + " is off. Turn it on with journal().enable(capacity)");
    }

    private CompletableFuture<ControlReply> control(long capacity) {
        return path.submitAlone(RedisVersionStore.guardedWrite(
                controls,
                witness,
                request -> request.arg(capacity),
                reply -> new ControlReply(reply.flag(), reply.flag(), reply.number())));
    }

    private CompletableFuture<ReadReply<E>> entries(
            String direction, JournalCursor cursor, int max, Consumer<Request> rest) {
        Consumer<Request> encode = request -> rest.accept(request.arg(direction)
                .arg(cursor.number())
                .arg(Duration.between(Instant.EPOCH, cursor.time()))
                .arg(max));
        return Futures.map(
                path.submitAlone(new Call<>(reads, encode, this::readEntries).weighing(max, 0)),
                reply -> switch (reply.outcome) {
                    case FOUND -> reply;
                    case OFF -> throw cursor.number() > 0 ? unknownCursor(cursor, "is off, and so lacks") : isOff();
                    case UNKNOWN_CURSOR -> throw unknownCursor(cursor, "does not have");
                    case TRIMMED ->
                        throw new JournalGapException(
                                JournalGapException.Reason.TRIMMED,
                                "The journal of " + name + " has dropped entries that follow the cursor " + cursor
                                        + ". Start again from a listing, and read more often or raise the capacity");
                    case CURSOR_OF_ANOTHER_ROW ->
                        throw new IllegalArgumentException(
                                "The cursor " + cursor + " is from another statement of " + name);
                });
    }

    private ReadReply<E> readEntries(Reply reply) {
        Outcome outcome = reply.oneOf(OUTCOMES);
        if (outcome != Outcome.FOUND) {
            return new ReadReply<>(outcome, false, false, false, List.of());
        }
        return new ReadReply<>(
                outcome,
                reply.flag(),
                reply.flag(),
                reply.flag(),
                reply.list(reply.number(), each -> toEntry.apply(JournalRecord.parse(each.number(), each.bytes()))));
    }

    private JournalCursor lastCursor(ReadReply<E> reply) {
        return reply.entries.get(reply.entries.size() - 1).cursor();
    }

    private JournalGapException unknownCursor(JournalCursor cursor, String lacks) {
        return new JournalGapException(
                JournalGapException.Reason.ROLLED_BACK,
                "The journal of " + name + " " + lacks + " the entry of the cursor " + cursor
                        + ". The server has lost writes, or the journal was turned off, or the cursor is another"
                        + " journal's. Compare your copy with the server");
    }
}
