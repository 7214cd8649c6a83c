package dev.baton.core.store.redis;

import static java.util.Objects.requireNonNull;

import dev.baton.core.store.LimitWindow;
import dev.baton.limit.Limit;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The key of some usage of a limit, read back.
 *
 * @param subject empty for a shared limit
 * @param window the limit's {@link StoredLimit#part}
 */
record UsageKey(String limiter, String subject, String window) {
    private static final Pattern WINDOW =
            Pattern.compile(":(?<letter>.)(?<span>[^*@]*)(?:@(?<unit>[^*]*))?(?<shared>\\*)?");

    /**
     * A limiter's other keys give nothing. If the limiter has a shared limit, the subject follows the window after a colon.
     * This runs for millions of keys, so it leaves the window unread.
     */
    static Optional<UsageKey> read(Keyspace.Parsed key) {
        String part = key.part();
        if (part.length() < 2 || StoredLimit.algorithmOf(part.substring(1, 2)).isEmpty()) {
            return Optional.empty();
        }
        int colon = part.indexOf(':', 1);
        return key.nameAndSubject()
                .map(tag -> colon < 0
                        ? new UsageKey(tag.getKey(), tag.getValue(), part)
                        : new UsageKey(tag.getKey(), part.substring(colon + 1), part.substring(0, colon)));
    }

    /**
     * Takes a {@link #window} that {@link #read} has given. Gives nothing for what Baton has not written, or for a time zone
     * that this JVM does not know.
     */
    static Optional<LimitWindow> windowOf(String window) {
        Matcher part = WINDOW.matcher(window);
        if (!part.matches()) {
            return Optional.empty();
        }
        Limit.Algorithm algorithm =
                StoredLimit.algorithmOf(requireNonNull(part.group("letter"))).orElseThrow();
        boolean isCalendar = algorithm == Limit.Algorithm.CALENDAR_DAY || algorithm == Limit.Algorithm.CALENDAR_MONTH;
        String span = requireNonNull(part.group("span"));
        try {
            return Optional.of(LimitWindow.of(
                    algorithm,
                    isCalendar ? Duration.ZERO : Duration.ofMillis(Long.parseLong(span)),
                    isCalendar ? Optional.of(ZoneId.of(span)) : Optional.empty(),
                    Optional.ofNullable(part.group("unit")),
                    part.group("shared") != null));
        } catch (IllegalArgumentException | DateTimeException e) {
            return Optional.empty();
        }
    }
}
