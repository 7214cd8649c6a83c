package dev.baton.tck.lock;

import static dev.baton.lock.LeaseOptions.fixedTerm;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.UnavailableException;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.tck.history.Call;
import dev.baton.tck.history.History;
import dev.baton.tck.history.Property;
import dev.baton.tck.history.Trial;
import dev.baton.tck.server.Eventually;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** Waits for the lock, holds it and lets it go or lapse. A lease is valid for as long as it says that it is held. */
record LeaseTrial(String name, History<String> history) implements Trial<LeaseTrial.Step> {
    private static final String HOLD = "hold";
    static final Duration BRIEF_TERM = ofMillis(15);

    /** If the step {@code lapses}, its lease has a brief term and is held to the end of it. */
    record Step(int waitMillis, boolean lapses, boolean releases) {}

    static Arbitrary<Step> steps() {
        return Combinators.combine(
                        Arbitraries.of(0, 1, 10, 40),
                        Arbitraries.frequency(Tuple.of(5, false), Tuple.of(1, true)),
                        Arbitraries.of(true, false))
                .as(Step::new);
    }

    @Override
    public void perform(Baton client, int thread, Step step) {
        DistributedLock lock = client.lock(name, step.lapses ? fixedTerm(BRIEF_TERM) : LeaseOptions.defaults());
        acquire(lock, thread, ofMillis(step.waitMillis)).ifPresent(lease -> {
            hold(lease, thread, step.lapses ? BRIEF_TERM.multipliedBy(3) : ofMillis(1));
            if (step.releases || !step.lapses) {
                history.record(thread, "release()", lease::release);
            }
        });
    }

    private Optional<Lease> acquire(DistributedLock lock, int thread, Duration wait) {
        return history.record(
                        thread,
                        "tryAcquireWithin(" + wait.toMillis() + " ms)",
                        () -> ask(lock, wait),
                        lease -> lease.map(held -> "token " + held.fencingToken())
                                .orElse("none"))
                .flatMap(lease -> lease);
    }

    /** A brief term can pass before its grant arrives. The call then rightly fails, and has gained no lease. */
    static Optional<Lease> ask(DistributedLock lock, Duration wait) {
        try {
            return lock.tryAcquireWithin(wait);
        } catch (UnavailableException e) {
            if (String.valueOf(e.getMessage()).endsWith(BRIEF_TERM + " is too short")) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private void hold(Lease lease, int thread, Duration time) {
        watch(
                history,
                lease,
                time,
                (from, to) -> new Call<>(thread, HOLD, from, to, Call.Outcome.RETURNED, lease.fencingToken()));
    }

    /** Holds a lease for a time, and records the span in which it was seen to be valid. */
    static <O> void watch(History<O> history, Lease lease, Duration time, BiFunction<Long, Long, Call<O>> span) {
        long start = history.now();
        long heldAt = -1;
        // The clock is read before the question, so the lease was valid at that reading.
        for (long now = start; heldAt - start < time.toNanos() && lease.isHeld(); now = history.now()) {
            heldAt = now;
            Eventually.sleep(ofMillis(1));
        }
        if (heldAt >= 0) {
            history.add(span.apply(start, heldAt));
        }
    }

    @Override
    public void check(Baton observer) {
        requireOneAtATime();
        // Time for several handed grants to lapse, and less than the term of a lease that was left behind.
        Optional<Lease> last = acquire(observer.lock(name), Property.OBSERVER, ofSeconds(15));
        List<Call<String>> calls = history.calls();
        history.require(last.isPresent(), "The lock was left held", List.of(calls.get(calls.size() - 1)));
        try (Lease lease = last.orElseThrow()) {
            hold(lease, Property.OBSERVER, Duration.ZERO);
        }
        requireOneAtATime();
    }

    private void requireOneAtATime() {
        List<Call<String>> holds = history.calls().stream()
                .filter(call -> call.operation().equals(HOLD))
                .toList();
        for (int i = 1; i < holds.size(); i++) {
            Call<String> earlier = holds.get(i - 1);
            Call<String> later = holds.get(i);
            history.require(earlier.precedes(later), "Two leases were valid at once", List.of(earlier, later));
            history.require(
                    (long) earlier.result() < (long) later.result(), "A token did not rise", List.of(earlier, later));
        }
    }
}
