package dev.baton.limit;

import dev.baton.Durations;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Limit} as people write it in settings. */
final class LimitText {
    /** No number with grouped thousands starts with 0, so {@code 0,500} has a decimal comma. */
    private static final String NUMBER = "[1-9]\\d{0,2}(?:[,_]\\d{3})+|\\d+";

    private static final Pattern WHOLE = Pattern.compile(
            "(?i)(" + NUMBER + ") ?(?:/|per ) ?(.+?)((?: (?:fixed|sliding|shared|burst|in|counting)\\b.*)?)");
    private static final Pattern OPTION = Pattern.compile(
            "(?i) (?:(fixed|sliding)(?: window)?|(shared)|burst ?[ =:] ?(" + NUMBER + ")|in (\\S+)|counting (\\S+))");

    private LimitText() {}

    static Limit parse(String text) {
        try {
            return read(text.replaceAll("(?U),?\\s+", " ").strip());
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException("The limit \"" + text + "\" cannot be read: " + e.getMessage(), e);
        }
    }

    private static Limit read(String text) {
        Matcher whole = WHOLE.matcher(text);
        require(whole.matches(), "write it like 100/s or 5000 per 1h, with a whole number");
        Map<Integer, String> options = new HashMap<>();
        Matcher option = OPTION.matcher(whole.group(3));
        for (int at = 0; at < whole.group(3).length(); at = option.end()) {
            require(
                    option.find(at) && option.start() == at,
                    "its options are fixed, sliding, shared, burst N, in ZONE and counting UNIT");
            int kind = IntStream.rangeClosed(1, option.groupCount())
                    .filter(group -> option.group(group) != null)
                    .findFirst()
                    .orElseThrow();
            require(
                    options.put(kind, option.group(kind)) == null,
                    "two of its options contradict or repeat each other");
        }
        Limit limit = base(
                number(whole.group(1)),
                whole.group(2),
                options.getOrDefault(1, "").toLowerCase(Locale.ROOT),
                options.get(4));
        limit = options.containsKey(3) ? limit.withBurst(number(options.get(3))) : limit;
        limit = options.containsKey(5) ? limit.counting(options.get(5).toLowerCase(Locale.ROOT)) : limit;
        return options.containsKey(2) ? limit.shared() : limit;
    }

    private static Limit base(long amount, String span, String window, @Nullable String zone) {
        boolean month = span.matches("(?i)(1 ?)?(mo|month)");
        if (zone != null) {
            require(
                    !window.equals("sliding") && (month || span.matches("(?i)(1 ?)?(d|day)")),
                    "a time zone goes with a calendar day or month");
            ZoneId id = ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(zone::equalsIgnoreCase)
                    .findFirst()
                    .orElse(zone));
            return month ? Limit.calendarMonth(amount, id) : Limit.calendarDay(amount, id);
        }
        require(!month, "a month needs a time zone, as in 1000 per month in UTC");
        Duration period = Durations.parse(span.matches("(?i)[a-z]+") ? "1" + span : span);
        return switch (window) {
            case "fixed" -> Limit.fixedWindow(amount, period);
            case "sliding" -> Limit.slidingWindow(amount, period);
            default -> Limit.tokenBucket(amount, period);
        };
    }

    private static long number(String digits) {
        BigInteger number = new BigInteger(digits.replaceAll("[,_]", ""));
        require(number.bitLength() < Long.SIZE, digits + " is too large");
        return number.longValue();
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
