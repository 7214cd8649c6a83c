package dev.baton.cron;

import static java.time.temporal.TemporalAdjusters.dayOfWeekInMonth;
import static java.time.temporal.TemporalAdjusters.lastInMonth;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads an expression's day of the month and day of the week, which Unix and Spring understand differently. */
final class Days {
    /**
     * The most that {@code L-n} and {@code nW} may have for n. With more, the day can fall outside a short month, and
     * what Spring makes of that depends on when it is asked.
     */
    private static final int WITHIN_EVERY_MONTH = 27;

    private static final int MOST_WEEKS_IN_MONTH = 5;

    private Days() {}

    /** A day must fit both fields if either starts with a star. Otherwise one is enough. */
    static Predicate<LocalDate> ofUnix(String ofMonth, String ofWeek) {
        if (Stream.of(ofMonth, ofWeek)
                .anyMatch(field -> field.replace("wed", "").matches(".*[?lw#].*"))) {
            throw new IllegalArgumentException(
                    "the days cannot be read. For ?, L, W or #, write six fields with the seconds first");
        }
        Predicate<LocalDate> inMonth = daysOfMonth(ofMonth);
        Predicate<LocalDate> inWeek = daysOfWeek(Field.UNIX_WEEKDAY, ofWeek);
        return ofMonth.startsWith("*") || ofWeek.startsWith("*") ? inMonth.and(inWeek) : inMonth.or(inWeek);
    }

    /** A day must always fit both fields. */
    static Predicate<LocalDate> ofSpring(String ofMonth, String ofWeek) {
        return anyItem(ofMonth, Days::springDayOfMonth).and(anyItem(ofWeek, Days::springDayOfWeek));
    }

    private static Predicate<LocalDate> anyItem(String list, Function<String, Predicate<LocalDate>> read) {
        List<Predicate<LocalDate>> items = Stream.of((list.equals("?") ? "*" : list).split(",", -1))
                .map(read)
                .toList();
        return date -> items.stream().anyMatch(item -> item.test(date));
    }

    private static Predicate<LocalDate> springDayOfMonth(String item) {
        if (item.equals("lw")) {
            return date -> date.equals(nearestWorkday(date.withDayOfMonth(date.lengthOfMonth())));
        } else if (item.equals("l") || item.startsWith("l-")) {
            int before = item.equals("l") ? 0 : count("L-n", item.substring("l-".length()), WITHIN_EVERY_MONTH);
            return date -> date.getDayOfMonth() == date.lengthOfMonth() - before;
        } else if (item.endsWith("w")) {
            int day = count("nW", item.substring(0, item.length() - 1), WITHIN_EVERY_MONTH);
            return date -> date.equals(nearestWorkday(date.withDayOfMonth(day)));
        }
        return daysOfMonth(item);
    }

    private static Predicate<LocalDate> springDayOfWeek(String item) {
        int hash = item.indexOf('#');
        if (hash >= 0) {
            DayOfWeek day = dayOfWeek(Field.SPRING_WEEKDAY.value(item.substring(0, hash)));
            int week = count("day#n", item.substring(hash + 1), MOST_WEEKS_IN_MONTH);
            return date -> date.equals(date.with(dayOfWeekInMonth(week, day)));
        } else if (item.endsWith("l")) {
            DayOfWeek day = dayOfWeek(Field.SPRING_WEEKDAY.value(item.substring(0, item.length() - 1)));
            return date -> date.equals(date.with(lastInMonth(day)));
        }
        return daysOfWeek(Field.SPRING_WEEKDAY, item);
    }

    private static Predicate<LocalDate> daysOfMonth(String list) {
        BitSet days = Field.DAY_OF_MONTH.values(list);
        return date -> days.get(date.getDayOfMonth());
    }

    private static Predicate<LocalDate> daysOfWeek(Field field, String list) {
        List<DayOfWeek> days =
                field.values(list).stream().mapToObj(Days::dayOfWeek).toList();
        return date -> days.contains(date.getDayOfWeek());
    }

    private static DayOfWeek dayOfWeek(int value) {
        return value == Field.FIRST_SUNDAY ? DayOfWeek.SUNDAY : DayOfWeek.of(value);
    }

    /** Returns the nearest day from Monday to Friday in the same month. */
    private static LocalDate nearestWorkday(LocalDate date) {
        return switch (date.getDayOfWeek()) {
            case SATURDAY -> date.getDayOfMonth() == 1 ? date.plusDays(2) : date.minusDays(1);
            case SUNDAY -> date.getDayOfMonth() == date.lengthOfMonth() ? date.minusDays(2) : date.plusDays(1);
            default -> date;
        };
    }

    private static int count(String form, String text, int most) {
        int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (count < 1 || count > most) {
            throw new IllegalArgumentException(
                    "in " + form + ", n must be from 1 to " + most + ", but is \"" + text + "\"");
        }
        return count;
    }
}
