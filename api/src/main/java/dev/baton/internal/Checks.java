package dev.baton.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The limits on arguments, checked before any I/O. */
public final class Checks {
    /** The longest duration that Baton accepts: ten years, leap days included. */
    public static final Duration LONGEST = Duration.ofDays(3653);

    /** The most permits that a limit can hold. */
    public static final long MOST_PERMITS = 1_000_000_000_000_000L;

    /** The most items in one atomic call. */
    public static final int MOST_ITEMS = 250;

    private static final Duration SHORTEST = Duration.ofMillis(1);
    private static final int MAX_NAME_BYTES = 1024;
    private static final Pattern UNIT = Pattern.compile("[a-z][a-z0-9_-]{0,31}");

    private Checks() {}

    /** Returns {@code name} if it is well-formed text of 1 byte to 1 KiB. */
    public static String name(String what, String name) {
        if (requireNonNull(name, what).isEmpty()) {
            throw new IllegalArgumentException(what + " must not be empty");
        }
        int bytes = utf8(what, name).length;
        if (bytes > MAX_NAME_BYTES) {
            throw new IllegalArgumentException(
                    what + " is " + bytes + " bytes long in UTF-8, and the limit is " + MAX_NAME_BYTES);
        }
        return name;
    }

    /** Returns {@code unit} if it can name what a limit counts. */
    public static String unit(String unit) {
        if (!UNIT.matcher(requireNonNull(unit, "unit")).matches()) {
            throw new IllegalArgumentException(
                    "A unit is a lower-case letter and up to 31 more letters, digits, - or _,"
                            + " such as tokens, but this is \"" + unit + "\"");
        }
        return unit;
    }

    /** Encodes {@code text}. Half a surrogate pair is refused, since it would turn into a question mark. */
    public static byte[] utf8(String what, String text) {
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                throw new IllegalArgumentException(what + " has half of a surrogate pair at index " + i);
            }
            i += Character.charCount(point);
        }
        return text.getBytes(UTF_8);
    }

    /** Returns a duration of 1 ms to 10 years, rounded up to whole milliseconds. */
    public static Duration period(String what, Duration value) {
        return within(what, value, SHORTEST, "1 ms");
    }

    /** Returns a duration of zero to 10 years, rounded up to whole milliseconds. */
    public static Duration delay(String what, Duration value) {
        return within(what, value, Duration.ZERO, "zero");
    }

    /** Returns a time that is at most 10 years ahead. One before 1970 is as good as any in the past. */
    public static Instant time(String what, Instant value) {
        if (requireNonNull(value, what).isAfter(Instant.now().plus(LONGEST))) {
            throw new IllegalArgumentException(what + " must be at most 10 years ahead, but is " + value);
        }
        return value.isBefore(Instant.EPOCH) ? Instant.EPOCH : value;
    }

    /** Returns {@code value} if it is from 1 to {@code most}. */
    public static long count(String what, long value, long most) {
        if (value < 1 || value > most) {
            throw new IllegalArgumentException(what + " must be from 1 to " + most + ", but is " + value);
        }
        return value;
    }

    /** Returns a copy of positive quantities of 1 to 250 items, in the order of their names. */
    public static SortedMap<String, Long> basket(Map<String, Long> items) {
        count("the number of items", requireNonNull(items, "items").size(), MOST_ITEMS);
        SortedMap<String, Long> basket = new TreeMap<>();
        items.forEach((item, quantity) -> basket.put(
                name("item", item), count("quantity", requireNonNull(quantity, "quantity"), Long.MAX_VALUE)));
        return basket;
    }

    private static Duration within(String what, Duration value, Duration least, String leastText) {
        if (requireNonNull(value, what).compareTo(least) < 0 || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(what + " must be from " + leastText + " to 10 years, but is " + value);
        }
        return Duration.ofMillis(value.plusNanos(999_999).toMillis());
    }
}
