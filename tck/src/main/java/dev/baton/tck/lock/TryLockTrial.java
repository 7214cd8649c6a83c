package dev.baton.tck.lock;

import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.lock.Lease;
import dev.baton.tck.history.History;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Property;
import dev.baton.tck.history.Trial;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Tuple;

/** Tries and releases, against a model that knows only who holds the lock. */
final class TryLockTrial implements Trial<Boolean> {
    private static final int NOBODY = Integer.MIN_VALUE;

    record Operation(int thread, boolean acquires) {
        @Override
        public String toString() {
            return acquires ? "tryAcquire()" : "release()";
        }
    }

    private final String name;
    private final History<Operation> history;
    private final Map<Integer, Lease> leases = new ConcurrentHashMap<>();

    TryLockTrial(String name, History<Operation> history) {
        this.name = name;
        this.history = history;
    }

    /** A step that is true releases what its thread holds. Any other tries the lock. */
    static Arbitrary<Boolean> steps() {
        return Arbitraries.frequency(Tuple.of(1, false), Tuple.of(3, true));
    }

    @Override
    public void perform(Baton client, int thread, Boolean releases) {
        if (releases && leases.containsKey(thread)) {
            release(thread);
        } else {
            history.record(thread, new Operation(thread, true), client.lock(name)::tryAcquire, Optional::isPresent)
                    .flatMap(lease -> lease)
                    .ifPresent(lease -> leases.put(thread, lease));
        }
    }

    private void release(int thread) {
        history.record(thread, new Operation(thread, false), requireNonNull(leases.remove(thread))::release);
    }

    @Override
    public void check(Baton observer) {
        leases.keySet().forEach(this::release);
        perform(observer, Property.OBSERVER, false);
        leases.keySet().forEach(this::release);
        history.requireLinearizable(NOBODY, TryLockTrial::model);
    }

    private static Effect<Integer> model(int holder, Operation operation) {
        if (operation.acquires) {
            return holder == NOBODY ? new Effect<>(operation.thread, true) : new Effect<>(holder, false);
        }
        return holder == operation.thread ? new Effect<>(NOBODY, true) : new Effect<>(holder, false);
    }
}
