package dev.baton.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
    /** After the algorithm, span and unit comes * for a shared limit, or the subject if the limiter has a shared limit. */
    private static final Pattern PART = Pattern.compile("(?s)(?<window>:(?<letter>[fsbdm])(?<span>[^:*@]*)"
            + "(?:@(?<unit>[^:*]*))?(?<shared>\\*)?)(?::(?<subject>.*))?");

    /** A limiter's other keys give nothing. */
    static Optional<UsageKey> read(Keyspace.Parsed key) {
        Matcher part = PART.matcher(key.part());
        return !part.matches()
                ? Optional.empty()
                : key.nameAndSubject()
                        .map(tag -> new UsageKey(
                                tag.getKey(),
                                requireNonNullElse(part.group("subject"), tag.getValue()),
                                requireNonNull(part.group("window"))));
    }

    /** Gives nothing for what Baton has not written, or for a time zone that this JVM does not know. */
    static Optional<LimitWindow> windowOf(String window) {
        Matcher part = PART.matcher(window);
        if (!part.matches()) {
            return Optional.empty();
        }
        Limit.Algorithm algorithm = StoredLimit.algorithmOf(requireNonNull(part.group("letter")));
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
