package dev.baton.cron;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The dates and times that a cron expression names, as a wall clock shows them. It knows nothing of time zones. */
final class Expression {
    /** A date that exists comes within this time. The rarest is 29 February on one day of the week, around 2100. */
    static final Period LONGEST_GAP = Period.ofYears(41);

    private static final int UNIX_FIELDS = 5;
    private static final int SPRING_FIELDS = 6;
    private static final Map<String, String> WORDS = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");

    private final BitSet seconds;
    private final BitSet minutes;
    private final BitSet hours;
    private final BitSet months;
    private final Predicate<LocalDate> days;
    private final boolean isInterval;

    /** Reads an expression in lower case, with one space between its fields. */
    Expression(String text) {
        List<String> all = List.of(WORDS.getOrDefault(text, text).split(" ", -1));
        if (all.size() != UNIX_FIELDS && all.size() != SPRING_FIELDS) {
            throw new IllegalArgumentException("it must have five fields, or six with the seconds first, or be one of"
                    + " @yearly, @monthly, @weekly, @daily and @hourly");
        }
        boolean isUnix = all.size() == UNIX_FIELDS;
        List<String> fields = isUnix ? all : all.subList(1, SPRING_FIELDS);
        String minute = fields.get(0);
        String hour = fields.get(1);
        String dayOfMonth = fields.get(2);
        String month = fields.get(3);
        String dayOfWeek = fields.get(4);

        seconds = Field.SECOND.values(isUnix ? "0" : all.get(0));
        minutes = Field.MINUTE.values(minute);
        hours = Field.HOUR.values(hour);
        months = Field.MONTH.values(month);
        days = isUnix ? Days.ofUnix(dayOfMonth, dayOfWeek) : Days.ofSpring(dayOfMonth, dayOfWeek);
        isInterval = minute.contains("*") || hour.contains("*");
    }

    /** Returns whether it means "every so often", and not certain times of day. Unix's cron tells them apart too. */
    boolean isInterval() {
        return isInterval;
    }

    /** Returns the first of its times that is not before {@code start}, which is a whole second. */
    Optional<LocalDateTime> firstFrom(LocalDateTime start) {
        LocalDate end = start.toLocalDate().plus(LONGEST_GAP);
        LocalTime earliest = start.toLocalTime();
        for (LocalDate date = start.toLocalDate(); date.isBefore(end); date = date.plusDays(1)) {
            if (months.get(date.getMonthValue()) && days.test(date)) {
                Optional<LocalTime> time = firstTimeFrom(earliest);
                if (time.isPresent()) {
                    return time.map(date::atTime);
                }
            }
            earliest = LocalTime.MIDNIGHT;
        }
        return Optional.empty();
    }

    private Optional<LocalTime> firstTimeFrom(LocalTime start) {
        for (int hour = hours.nextSetBit(start.getHour()); hour >= 0; hour = hours.nextSetBit(hour + 1)) {
            boolean isFirstHour = hour == start.getHour();
            int firstMinute = minutes.nextSetBit(isFirstHour ? start.getMinute() : 0);
            for (int minute = firstMinute; minute >= 0; minute = minutes.nextSetBit(minute + 1)) {
                int second = seconds.nextSetBit(isFirstHour && minute == start.getMinute() ? start.getSecond() : 0);
                if (second >= 0) {
                    return Optional.of(LocalTime.of(hour, minute, second));
                }
            }
        }
        return Optional.empty();
    }
}
