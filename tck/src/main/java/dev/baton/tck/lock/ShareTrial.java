package dev.baton.tck.lock;

import static dev.baton.lock.LeaseOptions.fixedTerm;
import static java.time.Duration.ofMillis;

import dev.baton.Baton;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.tck.history.Call;
import dev.baton.tck.history.History;
import dev.baton.tck.history.Property;
import dev.baton.tck.history.Trial;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** Leases that each take a share of some resources, which are never shared out beyond their capacity. */
record ShareTrial(String name, History<Object> history, ShareTrial.Claim whole) implements Trial<ShareTrial.Step> {

    interface Locks {
        DistributedLock of(Baton client, String name, LeaseOptions options);
    }

    /** A lock, and how much of each resource its leases take. */
    record Claim(String label, Map<String, Integer> shares, Locks locks) {
        @Override
        public String toString() {
            return label;
        }
    }

    record Step(Claim claim, int waitMillis, boolean lapses) {}

    /** Checks programs of these claims, of which the first takes all that there is. */
    static void check(Property property, Claim... claims) {
        property.<Step, Object>check(
                Combinators.combine(
                                Arbitraries.of(claims),
                                Arbitraries.of(0, 1, 10, 40),
                                Arbitraries.frequency(Tuple.of(5, false), Tuple.of(1, true)))
                        .as(Step::new),
                (name, history) -> new ShareTrial(name, history, claims[0]));
    }

    @Override
    public void perform(Baton client, int thread, Step step) {
        use(client, thread, step);
    }

    private boolean use(Baton client, int thread, Step step) {
        DistributedLock lock = step.claim.locks.of(
                client, name, step.lapses ? fixedTerm(LeaseTrial.BRIEF_TERM) : LeaseOptions.defaults());
        Optional<Lease> granted = history.record(
                        thread,
                        "ask for " + step.claim,
                        () -> LeaseTrial.ask(lock, ofMillis(step.waitMillis)),
                        Optional::isPresent)
                .flatMap(lease -> lease);
        granted.ifPresent(lease -> {
            LeaseTrial.watch(
                    history,
                    lease,
                    step.lapses ? LeaseTrial.BRIEF_TERM.multipliedBy(3) : ofMillis(2),
                    (from, to) -> new Call<>(thread, step.claim, from, to, Call.Outcome.RETURNED, "held"));
            history.record(thread, "release()", lease::release);
        });
        return granted.isPresent();
    }

    @Override
    public void check(Baton observer) {
        boolean free = use(observer, Property.OBSERVER, new Step(whole, 15_000, false));
        history.require(free, "Something was left held", List.of());
        List<Call<Object>> holds = history.calls().stream()
                .filter(call -> call.operation() instanceof Claim)
                .toList();
        for (Call<Object> hold : holds) {
            List<Call<Object>> valid = holds.stream()
                    .filter(other -> other.start() <= hold.start() && hold.start() <= other.end())
                    .toList();
            whole.shares.forEach((resource, capacity) -> history.require(
                    valid.stream()
                                    .mapToInt(call -> ((Claim) call.operation()).shares.getOrDefault(resource, 0))
                                    .sum()
                            <= capacity,
                    "Leases that exclude each other were valid at once",
                    valid));
        }
    }
}
