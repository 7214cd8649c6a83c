package dev.baton.core.call;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Combines calls on one route. The first goes at once. Those that arrive while it is in flight gather in the route's
 * lane, and go as one script call when it ends. So a lone call never waits, and the busier an object is, the less each
 * call on it costs. On a quick link they go a little sooner, while the last callers are woken: see {@link LinkDelay}.
 *
 * <p>A call in a lane needs no timer. All calls have the same timeout, so the exchange ahead of it ends before its own
 * time is up. {@link CallPath} sets a timer for the few that have less.
 */
final class Combiner {
    private static final int MOST_ENTRIES = 250;
    private static final int MOST_BYTES = 256 * 1024;

    private final Starter exchanges;

    /** A route has a lane while it has an exchange. A lane is touched only under the map's lock for its route. */
    private final ConcurrentMap<Route, Deque<Call<?>>> lanes = new ConcurrentHashMap<>();

    /** Sends calls on. When their outcome is final, {@code onEnd} is given the executor on which to start other callers' work. */
    interface Starter {
        void start(List<Call<?>> batch, Consumer<Executor> onEnd);
    }

    Combiner(Starter exchanges) {
        this.exchanges = exchanges;
    }

    void submit(Call<?> call) {
        List<Call<?>> alone = new ArrayList<>(1);
        lanes.compute(call.route, (route, lane) -> {
            if (lane == null) {
                alone.add(call);
                return new ArrayDeque<>(4);
            }
            lane.add(call);
            return lane;
        });
        if (!alone.isEmpty()) {
            start(call.route, alone);
        }
    }

    /** Takes a call out of its lane, and returns whether it was there. If so, it has never been sent. */
    @SuppressWarnings("CollectionUndefinedEquality") // a call is equal only to itself
    boolean remove(Call<?> call) {
        AtomicBoolean found = new AtomicBoolean();
        lanes.computeIfPresent(call.route, (route, lane) -> {
            found.set(lane.remove(call));
            return lane;
        });
        return found.get();
    }

    boolean isIdle() {
        return lanes.isEmpty();
    }

    private void start(Route route, List<Call<?>> batch) {
        exchanges.start(batch, followUps -> {
            List<Call<?>> next = new ArrayList<>();
            lanes.computeIfPresent(route, (same, lane) -> take(lane, next) ? lane : null);
            if (!next.isEmpty()) {
                followUps.execute(() -> start(route, next));
            }
        });
    }

    /** Moves as many calls as one script may handle, and at least one. Returns false if the lane was empty. */
    private static boolean take(Deque<Call<?>> lane, List<Call<?>> batch) {
        int entries = 0;
        int bytes = 0;
        for (Call<?> call = lane.peek(); call != null; call = lane.peek()) {
            entries += call.entries;
            bytes += call.bytes;
            if (!batch.isEmpty() && (entries > MOST_ENTRIES || bytes > MOST_BYTES)) {
                break;
            }
            batch.add(lane.remove());
        }
        return !batch.isEmpty();
    }
}
