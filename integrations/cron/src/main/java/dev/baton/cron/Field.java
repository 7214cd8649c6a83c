package dev.baton.cron;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A field of an expression, and how to read its list of values, ranges and steps. */
enum Field {
    SECOND("second", 0, 59, ""),
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY_OF_MONTH("day of the month", 1, 31, ""),
    MONTH("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    /** Both 0 and 7 are Sunday. Unix starts the week with it, so {@code sun} is 0 and a star counts from there. */
    UNIX_WEEKDAY("day of the week", 0, 7, "sun mon tue wed thu fri sat"),
    /** Both 0 and 7 are Sunday. Spring ends the week with it, so {@code sun} is 7 and a star counts from Monday. */
    SPRING_WEEKDAY("day of the week", 0, 7, "mon tue wed thu fri sat sun");

    static final int FIRST_SUNDAY = 0;
    static final int LAST_SUNDAY = 7;

    private static final int MONDAY = 1;
    private static final Pattern ITEM =
            Pattern.compile("(?:\\*|(?<from>\\w+)(?:-(?<to>\\w+))?)(?:/(?<step>\\d{1,9}))?");

    private final String label;
    private final int least;
    private final int greatest;
    private final String names;

    Field(String label, int least, int greatest, String names) {
        this.label = label;
        this.least = least;
        this.greatest = greatest;
        this.names = names;
    }

    /** Returns the values that a list such as {@code 1,10-20/5} stands for. */
    BitSet values(String list) {
        BitSet values = new BitSet();
        for (String item : list.split(",", -1)) {
            addItem(item, values);
        }
        return values;
    }

    /** Reads one number or name. */
    int value(String text) {
        int index = List.of(names.split(" ", -1)).indexOf(text);
        if (index >= 0 && !text.isEmpty()) {
            return startOfStar() + index;
        }
        int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (number < least || number > greatest) {
            throw new IllegalArgumentException(
                    "the " + label + " must be from " + least + " to " + greatest + ", but is \"" + text + "\"");
        }
        return number;
    }

    private void addItem(String item, BitSet values) {
        Matcher parts = ITEM.matcher(item);
        if (!parts.matches()) {
            throw new IllegalArgumentException("the " + label + " has \"" + item
                    + "\", which is no value, range or step such as 5, 1-5, * or */5");
        }
        boolean hasStep = parts.group("step") != null;
        int step = hasStep ? Integer.parseInt(parts.group("step")) : 1;
        int from = parts.group("from") == null ? startOfStar() : value(parts.group("from"));
        int to = parts.group("from") == null || hasStep ? greatest : from;
        if (parts.group("to") != null) {
            to = value(parts.group("to"));
            if (this == SPRING_WEEKDAY && from == LAST_SUNDAY) {
                from = FIRST_SUNDAY;
            } else if (this == UNIX_WEEKDAY && to == FIRST_SUNDAY && from != FIRST_SUNDAY) {
                to = LAST_SUNDAY;
            }
        }
        if (step == 0) {
            throw new IllegalArgumentException("the " + label + " has a step of 0");
        } else if (from > to) {
            throw new IllegalArgumentException(
                    "the " + label + " has the range " + item + ", which runs backwards. Write it as two ranges");
        }
        for (int value = from; value <= to; value += step) {
            values.set(value);
        }
    }

    /** It is also the value of the first name. */
    private int startOfStar() {
        return this == SPRING_WEEKDAY ? MONDAY : least;
    }
}
