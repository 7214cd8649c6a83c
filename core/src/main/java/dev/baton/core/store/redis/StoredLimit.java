package dev.baton.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import dev.baton.core.call.Request;
import dev.baton.limit.Limit;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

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

    static Optional<Limit.Algorithm> algorithmOf(String letter) {
        return Optional.ofNullable(LETTERS.inverse().get(letter));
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
