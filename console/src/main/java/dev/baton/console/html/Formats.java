package dev.baton.console.html;

import static j2html.TagCreator.bdi;
import static j2html.TagCreator.time;

import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers, times and names, as a person reads them. */
public final class Formats {
    /** What would be invisible, or would turn the text around it. */
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

    private static final int KIB = 1024;

    private Formats() {}

    /** Returns a number such as {@code 12,345}. */
    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** Returns such as {@code 1 message} or {@code 1,200 messages}, for a noun whose plural adds an s. */
    public static String count(long amount, String noun) {
        return number(amount) + " " + noun + (amount == 1 ? "" : "s");
    }

    /** Returns Baton's own words with a capital at their start. */
    public static String sentence(String words) {
        return words.isEmpty() ? words : Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    /** Returns a size such as {@code 20.5 KiB}. */
    public static String bytes(long size) {
        if (size < KIB) {
            return size + " B";
        }
        return size < KIB * KIB
                ? String.format(Locale.ROOT, "%.1f KiB", (double) size / KIB)
                : String.format(Locale.ROOT, "%,.1f MiB", (double) size / KIB / KIB);
    }

    /** Returns a length of time, cut to at most two units, such as {@code 3 min 20 s}. */
    public static String duration(Duration length) {
        if (length.isNegative()) {
            return "-" + duration(length.negated());
        } else if (length.toDays() > 0) {
            return units(length.toDays(), "d", length.toHoursPart(), "h");
        } else if (length.toHours() > 0) {
            return units(length.toHours(), "h", length.toMinutesPart(), "min");
        } else if (length.toMinutes() > 0) {
            return units(length.toMinutes(), "min", length.toSecondsPart(), "s");
        }
        return length.toSeconds() > 0 || length.isZero() ? length.toSeconds() + " s" : length.toMillis() + " ms";
    }

    private static String units(long large, String largeUnit, int small, String smallUnit) {
        boolean isSmallWorthShowing = small > 0 && large < 10;
        return number(large) + " " + largeUnit + (isSmallWorthShowing ? " " + small + " " + smallUnit : "");
    }

    /** Returns such as {@code 3 min ago} or {@code in 20 s} by this machine's clock, with the exact time at hand. */
    public static DomContent when(Instant moment) {
        return when(moment, Instant.now());
    }

    /** As {@link #when(Instant)}, where the server has said what time it is. */
    public static DomContent when(Instant moment, Instant now) {
        Duration distance = Duration.between(now, moment).abs();
        String words = moment.isAfter(now) ? "in " + duration(distance) : duration(distance) + " ago";
        String exact = moment.truncatedTo(ChronoUnit.MILLIS).toString();
        return time(distance.toSeconds() == 0 ? "now" : words)
                .attr("datetime", exact)
                .withTitle(exact);
    }

    /** Returns a user's name for something, which cannot hide its characters or disturb the text around it. */
    public static DomContent name(String name) {
        return bdi(visible(name)).withClass("name");
    }

    /** Returns text on one line, with an escape for each character that would not be seen. */
    public static String visible(String text) {
        return UNSEEN.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }
}
