package dev.baton.core.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.core.async.Timing;
import dev.baton.core.common.ClockReading;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A script's reply, which the calls in a batch read in turn. */
public final class Reply {
    static final long DONE = 0;

    /** The script did nothing, because the server is not as the client expected. */
    static final long UNEXPECTED_SERVER = 3;

    /** A combined script did nothing, because its server does not have the {@link KeyspaceProof}. */
    static final long NOT_PROVEN = 4;

    /** No copy of a combined batch has run, and none will. */
    static final long SEALED = 5;

    private final List<Object> values;
    private final int end;
    private int position;
    private final long sent;
    final long status;
    private final long micros;
    private @Nullable Object header;

    /** {@code sent} is when the call was sent, on {@link Timing#timers}. */
    public Reply(List<Object> values, long sent) {
        this.values = values instanceof RandomAccess ? values : new ArrayList<>(values);
        end = values.size();
        this.sent = sent;
        status = number();
        micros = number();
    }

    private Reply(Reply whole, int count) {
        values = whole.values;
        position = whole.position;
        end = position + count;
        sent = whole.sent;
        status = whole.status;
        micros = whole.micros;
    }

    /** Reads so many values, as the reply to one part of a combined batch. */
    Reply take(int count) {
        Objects.checkFromIndexSize(position, count, end);
        Reply part = new Reply(this, count);
        position += count;
        return part;
    }

    /** Returns whether the next value is a number that passes the test, and leaves it unread. */
    boolean startsWith(LongPredicate test) {
        return position < end && values.get(position) instanceof Long value && test.test(value);
    }

    /** Reads the next value only if it is this code, and returns whether it was. */
    public boolean skip(long code) {
        boolean found = startsWith(value -> value == code);
        position += found ? 1 : 0;
        return found;
    }

    private Object next() {
        return values.get(Objects.checkIndex(position++, end));
    }

    /** Reads the next value. */
    public long number() {
        return (Long) next();
    }

    /** Reads the next value. */
    public byte[] bytes() {
        return (byte[]) next();
    }

    /** Reads the next value. */
    public String text() {
        return new String(bytes(), UTF_8);
    }

    /** Reads the next value, which is a {@code long} in decimal. */
    public long decimalLong() {
        return Long.parseLong(text());
    }

    /** Reads the next value, which is 1 or 0. */
    public boolean flag() {
        return number() == 1;
    }

    /** Reads the next value, which is a time in microseconds. */
    public Instant time() {
        return Instant.EPOCH.plus(number(), ChronoUnit.MICROS);
    }

    /** Reads the next value, which is an index into a table of codes. */
    public <T> T oneOf(T[] choices) {
        return choices[(int) number()];
    }

    /** Returns whether a value is left to read. */
    public boolean hasMore() {
        return position < end;
    }

    /** Reads so many items. */
    public <T> List<T> list(long count, Function<Reply, T> read) {
        List<T> items = new ArrayList<>();
        while (items.size() < count) {
            items.add(read.apply(this));
        }
        return Collections.unmodifiableList(items);
    }

    /** Returns what the reply says once, ahead of its entries. The batch's first call reads it. */
    public <T> T header(Class<T> type, Function<Reply, T> read) {
        if (header == null) {
            header = read.apply(this);
        }
        return type.cast(header);
    }

    /** Returns when the script ran, on the server's clock. */
    public long micros() {
        return micros;
    }

    /** Returns what relates the server's clock to the client's. */
    public ClockReading clock() {
        return new ClockReading(micros, sent);
    }
}
