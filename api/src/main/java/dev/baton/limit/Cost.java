package dev.baton.limit;

import dev.baton.internal.Checks;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one request takes from each of a limiter's limits. Immutable.
 *
 * <p>{@code Cost.of(1).and("tokens", 3000)} takes 3,000 from each limit that is {@linkplain Limit#counting counting}
 * tokens, and 1 from each of the others.
 */
public final class Cost {
    private final long permits;
    private final Map<String, Long> units;

    private Cost(long permits, Map<String, Long> units) {
        this.permits = permits;
        this.units = units;
    }

    /** Returns a cost of so many permits, zero or more, for every limit. */
    public static Cost of(long permits) {
        return new Cost(notNegative("permits", permits), Map.of());
    }

    /** Returns this cost with another amount, zero or more, for the limits that count a unit. */
    public Cost and(String unit, long amount) {
        Map<String, Long> more = new TreeMap<>(units);
        if (more.put(Checks.unit(unit), notNegative(unit, amount)) != null) {
            throw new IllegalArgumentException("The cost " + this + " has an amount of " + unit + " already");
        }
        return new Cost(permits, Collections.unmodifiableMap(more));
    }

    /** Returns the amounts that were given to {@link #and}, by their units. */
    public Map<String, Long> units() {
        return units;
    }

    /** Returns what this takes from a limit. */
    public long amountFor(Limit limit) {
        return units.isEmpty() ? permits : limit.unit().map(units::get).orElse(permits);
    }

    private static long notNegative(String what, long amount) {
        if (amount < 0) {
            throw new IllegalArgumentException(what + " must not be negative, but is " + amount);
        }
        return amount;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cost that && permits == that.permits && units.equals(that.units);
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(permits) + units.hashCode();
    }

    /** Returns text such as {@code 1 and 3000 tokens}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder().append(permits);
        units.forEach((unit, amount) ->
                text.append(" and ").append(amount).append(' ').append(unit));
        return text.toString();
    }
}
