package dev.baton.core.call;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A client's waiters, by the object that they wait for, and the poll that stands behind their hints. An object is
 * polled about once a second, or less often where the client would pass 500 polls a second.
 *
 * @param <W> the waiters' type
 */
public final class Rooms<W> {
    private static final long INTERVAL = SECONDS.toNanos(1);
    private static final long SPACING = MICROSECONDS.toNanos(2_500);

    private final Timers timers;
    private final AtomicInteger allRooms;
    private final Consumer<String> poll;
    private final Map<String, Room<W>> rooms = new HashMap<>();

    private static final class Room<W> {
        final Set<W> waiters = new LinkedHashSet<>();
        Timers.@Nullable Timer timer;
    }

    /** {@code poll} is given an object's key, on the timers' thread. */
    public Rooms(CallPath path, Consumer<String> poll) {
        timers = path.timers();
        allRooms = path.rooms;
        this.poll = poll;
    }

    public synchronized void enter(String key, W waiter) {
        Room<W> room = rooms.get(key);
        if (room == null) {
            room = new Room<>();
            rooms.put(key, room);
            allRooms.incrementAndGet();
            pollWithin(key, Long.MAX_VALUE);
        }
        room.waiters.add(waiter);
    }

    /** Returns whether the waiter was there. */
    public synchronized boolean leave(String key, W waiter) {
        Room<W> room = rooms.get(key);
        if (room == null || !room.waiters.remove(waiter)) {
            return false;
        }
        if (room.waiters.isEmpty()) {
            rooms.remove(key);
            allRooms.decrementAndGet();
            requireNonNull(room.timer).cancel();
        }
        return true;
    }

    /** Returns some of the waiters that pass a test, in the order that they entered. */
    public synchronized List<W> first(String key, int most, Predicate<W> test) {
        Room<W> room = rooms.get(key);
        return room == null
                ? List.of()
                : room.waiters.stream().filter(test).limit(most).toList();
    }

    /** Brings an object's next poll forward, as far as the client's budget allows. */
    public synchronized void pollWithin(String key, long nanos) {
        Room<W> room = rooms.get(key);
        if (room != null) {
            long share = SPACING * allRooms.get();
            long regular = Math.max(INTERVAL, share);
            long jittered = regular - ThreadLocalRandom.current().nextLong(regular / 5);
            long time = timers.now() + Math.min(jittered, Math.max(nanos, share));
            if (room.timer == null || time < room.timer.time()) {
                if (room.timer != null) {
                    room.timer.cancel();
                }
                room.timer = timers.at(time, () -> tick(key, room, time));
            }
        }
    }

    private void tick(String key, Room<W> room, long time) {
        synchronized (this) {
            if (!room.equals(rooms.get(key)) || requireNonNull(room.timer).time() != time) {
                return;
            }
            room.timer = null;
            pollWithin(key, Long.MAX_VALUE);
        }
        poll.accept(key);
    }
}
