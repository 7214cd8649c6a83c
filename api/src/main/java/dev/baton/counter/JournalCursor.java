package dev.baton.counter;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place in a {@link Journal}: an entry's number and its time. A server that has lost entries gives their numbers to new
 * ones, and the time tells those apart. To keep a cursor, store its {@link #toString} and {@link #parse} that. Immutable.
 */
public final class JournalCursor {
    /** Before a journal's first entry. Reading from here fails once the journal has dropped any. */
    public static final JournalCursor START = new JournalCursor(0, 0);

    /** Before the oldest entry that a journal still has, for a reader that does not need those which it has dropped. */
    public static final JournalCursor OLDEST_KEPT = new JournalCursor(-1, 0);

    private static final String START_TEXT = "start";
    private static final String OLDEST_KEPT_TEXT = "oldest";
    private static final Pattern NUMBER_AND_TIME = Pattern.compile("([1-9][0-9]{0,14})-([0-9]{1,16})");

    private final long number;
    private final long micros;

    private JournalCursor(long number, long micros) {
        this.number = number;
        this.micros = micros;
    }

    /** Returns the cursor of the entry with this number and this time, which must be exact to the microsecond. */
    public static JournalCursor of(long number, Instant time) {
        long micros = TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, time));
        return number == START.number && micros == START.micros ? START : parse(number + "-" + micros);
    }

    /** Returns the cursor that {@link #toString} gave this text for. */
    public static JournalCursor parse(String text) {
        if (requireNonNull(text, "cursor").equals(START_TEXT)) {
            return START;
        } else if (text.equals(OLDEST_KEPT_TEXT)) {
            return OLDEST_KEPT;
        }
        Matcher parts = NUMBER_AND_TIME.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("A journal's cursor is \"" + START_TEXT + "\", \"" + OLDEST_KEPT_TEXT
                    + "\", or an entry's number and time such as \"42-1767225600000000\", but this is \"" + text
                    + "\"");
        }
        return new JournalCursor(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)));
    }

    /** Returns the entry's number: 0 for {@link #START}, and -1 for {@link #OLDEST_KEPT}. */
    public long number() {
        return number;
    }

    /** Returns the entry's time, or the epoch for a cursor that is no entry's. */
    public Instant time() {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JournalCursor that && number == that.number && micros == that.micros;
    }

    @Override
    public int hashCode() {
        return Objects.hash(number, micros);
    }

    /** Returns a text of at most 32 characters, which needs no escaping in a URL. */
    @Override
    public String toString() {
        if (number == START.number) {
            return START_TEXT;
        }
        return number == OLDEST_KEPT.number ? OLDEST_KEPT_TEXT : number + "-" + micros;
    }
}
