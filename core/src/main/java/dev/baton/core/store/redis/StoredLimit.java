package dev.baton.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import dev.baton.core.call.Request;
import dev.baton.core.store.Catalog;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One limit as the server knows it.
 *
 * @param part what names it in a key: its algorithm, period and unit
 * @param args what describes it to a script
 */
record StoredLimit(Limit limit, String part, List<String> args) {
    private static final BiMap<Limit.Algorithm, String> LETTERS = ImmutableBiMap.of(
            Limit.Algorithm.FIXED_WINDOW,
            "f",
            Limit.Algorithm.SLIDING_WINDOW,
            "s",
            Limit.Algorithm.TOKEN_BUCKET,
            "b",
            Limit.Algorithm.CALENDAR_DAY,
            "d",
            Limit.Algorithm.CALENDAR_MONTH,
            "m");

    /** After the algorithm, span and unit comes * for a shared limit, or the subject if the limiter has a shared limit. */
    private static final Pattern PART = Pattern.compile(
            "(?s):(?<letter>[fsbdm])(?<span>[^:*@]*)(?:@(?<unit>[^:*]*))?(?:(?<shared>\\*)|:(?<subject>.*))?");

    /** Reads the key of some usage. A limiter's other keys give nothing. */
    static Optional<Catalog.Usage> usageIn(Keyspace.Parsed key) {
        Matcher part = PART.matcher(key.part());
        if (!part.matches()) {
            return Optional.empty();
        }
        Optional<String> span = Optional.of(part.group("span"));
        Optional<Duration> period =
                span.filter(text -> text.matches("\\d{1,18}")).map(millis -> Duration.ofMillis(Long.parseLong(millis)));
        return key.nameAndSubject()
                .map(tag -> new Catalog.Usage(
                        tag.getKey(),
                        requireNonNullElse(part.group("subject"), tag.getValue()),
                        requireNonNull(LETTERS.inverse().get(part.group("letter"))),
                        period,
                        span.filter(any -> period.isEmpty()),
                        Optional.ofNullable(part.group("unit")),
                        part.group("shared") != null));
    }

    static StoredLimit of(Limit limit) {
        String algorithm = requireNonNull(LETTERS.get(limit.algorithm()));
        String span = limit.zone()
                .map(zone -> zone.normalized().getId().replace(":", ""))
                .orElse(Long.toString(limit.period().toMillis()));
        return new StoredLimit(
                limit,
                ":" + algorithm + span + limit.unit().map(unit -> "@" + unit).orElse("")
                        + (limit.isShared() ? "*" : ""),
                List.of(
                        // Calls with equal arguments may be combined, and then share their calendar windows'
                        // boundaries.
                        limit.zone().isPresent() ? algorithm + span : algorithm,
                        // Scripts divide by it. A limit of zero is only ever looked at, and its capacity says that it
                        // is full.
                        Long.toString(Math.max(1, limit.amount())),
                        Long.toString(MICROSECONDS.convert(limit.period())),
                        Long.toString(limit.capacity())));
    }

    String turnPart() {
        return ":#turn" + part;
    }

    /** Lua knows no time zones. It takes the first of two boundaries that its own clock has not passed. */
    void addBoundaries(Request request) {
        limit.zone().ifPresent(zone -> {
            boolean months = limit.algorithm() == Limit.Algorithm.CALENDAR_MONTH;
            LocalDate today = LocalDate.ofInstant(request.stamp().minusSeconds(1), zone);
            for (int ahead = 1; ahead <= 2; ahead++) {
                LocalDate day = months ? today.withDayOfMonth(1).plusMonths(ahead) : today.plusDays(ahead);
                request.arg(SECONDS.toMicros(day.atStartOfDay(zone).toEpochSecond()));
            }
        });
    }
}
