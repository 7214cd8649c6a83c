package dev.baton.embedded;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The keys, their values and their expiry. Time stands still during a script, as it does on current servers. */
final class Store {
    private record Expiry(long millis, String key) {}

    private final Map<String, Object> values = new HashMap<>();
    private final Map<String, Expiry> expiries = new HashMap<>();
    private final NavigableSet<Expiry> schedule =
            new TreeSet<>(Comparator.comparingLong(Expiry::millis).thenComparing(Expiry::key));
    private long micros;

    void setTime(long now) {
        micros = now;
        while (!schedule.isEmpty() && schedule.first().millis < millis()) {
            remove(schedule.first().key);
        }
    }

    long micros() {
        return micros;
    }

    long millis() {
        return micros / 1000;
    }

    Set<String> keys() {
        return values.keySet();
    }

    boolean has(String key) {
        return values.containsKey(key);
    }

    <T> @Nullable T get(String key, Class<T> type) {
        Object value = values.get(key);
        if (value != null && !type.isInstance(value)) {
            throw Commands.error("WRONGTYPE Operation against a key holding the wrong kind of value");
        }
        return type.cast(value);
    }

    /** Stores a value and leaves the key's expiry as it is. */
    void put(String key, Object value) {
        values.put(key, value);
    }

    /** Stores a value that does not expire. */
    void replace(String key, Object value) {
        persist(key);
        put(key, value);
    }

    /** Moves a value that exists, with its expiry. */
    void rename(String from, String to) {
        Object value = requireNonNull(values.get(from));
        Expiry expiry = expiries.get(from);
        remove(from);
        replace(to, value);
        if (expiry != null) {
            scheduleExpiry(to, expiry.millis);
        }
    }

    boolean remove(String key) {
        persist(key);
        return values.remove(key) != null;
    }

    boolean persist(String key) {
        Expiry expiry = expiries.remove(key);
        return expiry != null && schedule.remove(expiry);
    }

    boolean expireAt(String key, long millis) {
        if (millis <= millis() || !values.containsKey(key)) {
            return remove(key);
        }
        persist(key);
        scheduleExpiry(key, millis);
        return true;
    }

    private void scheduleExpiry(String key, long millis) {
        Expiry expiry = new Expiry(millis, key);
        expiries.put(key, expiry);
        schedule.add(expiry);
    }

    /** Returns the milliseconds that a key has left: -1 if it does not expire, and -2 if it does not exist. */
    long timeToLive(String key) {
        Expiry expiry = expiries.get(key);
        return expiry != null ? expiry.millis - millis() : values.containsKey(key) ? -1 : -2;
    }
}
