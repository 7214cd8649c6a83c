package dev.baton.console.operator.stock;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import dev.baton.Durations;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;

/** A stretch of time, from {@code since} on and before {@code until}. Either end may be open. */
public record Period(Optional<Instant> since, Optional<Instant> until) {
    public static final Period ALWAYS = new Period(Optional.empty(), Optional.empty());

    public Period {
        checkArgument(
                since.isEmpty() || until.isEmpty() || since.get().isBefore(until.get()),
                "The period starts at %s, which is not before its end at %s",
                since.orElse(null),
                until.orElse(null));
    }

    /**
     * Reads what an operator has typed: {@code now}, {@code today}, {@code yesterday}, a date, a date and a time, or how long ago. A day
     * counts whole at either end, so the same one twice is just that day. All is in UTC, unless a time has an offset.
     */
    public static Period parse(Optional<String> since, Optional<String> until, Instant now) {
        return new Period(
                since.map(text -> moment(text.strip(), 0, now)), until.map(text -> moment(text.strip(), 1, now)));
    }

    private static Instant moment(String text, int daysToAdd, Instant now) {
        try {
            Optional<LocalDate> day = day(text, LocalDate.ofInstant(now, ZoneOffset.UTC));
            if (day.isPresent()) {
                return day.get().plusDays(daysToAdd).atStartOfDay().toInstant(ZoneOffset.UTC);
            } else if (text.equalsIgnoreCase("now")) {
                return now;
            } else if (!text.contains(":")) {
                return now.minus(Durations.parse(text));
            }
            return DateTimeFormatter.ISO_DATE_TIME.parseBest(text.replace(' ', 'T'), Instant::from, LocalDateTime::from)
                            instanceof LocalDateTime local
                    ? local.toInstant(ZoneOffset.UTC)
                    : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
        } catch (DateTimeException | IllegalArgumentException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a time. Give today, yesterday, 2026-03-01, 2026-03-01 14:30,"
                            + " 2026-03-01T14:30+01:00, or how long ago, such as 2h",
                    e);
        }
    }

    private static Optional<LocalDate> day(String text, LocalDate today) {
        return switch (Ascii.toLowerCase(text)) {
            case "today" -> Optional.of(today);
            case "yesterday" -> Optional.of(today.minusDays(1));
            default -> text.matches("\\d{4}-\\d\\d-\\d\\d") ? Optional.of(LocalDate.parse(text)) : Optional.empty();
        };
    }

    boolean startsAfter(Instant time) {
        return since.filter(time::isBefore).isPresent();
    }

    boolean isOverAt(Instant time) {
        return until.filter(end -> !time.isBefore(end)).isPresent();
    }
}
