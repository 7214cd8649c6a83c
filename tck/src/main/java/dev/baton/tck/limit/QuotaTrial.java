package dev.baton.tck.limit;

import dev.baton.Baton;
import dev.baton.limit.Limit;
import dev.baton.tck.history.History;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Trial;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Requests under limits whose periods are too long to matter, against a model that subtracts. */
record QuotaTrial(List<Limit> limits, String name, History<QuotaTrial.Step> history) implements Trial<QuotaTrial.Step> {
    record Step(int permits) {
        @Override
        public String toString() {
            return "tryAcquire(" + permits + ")";
        }
    }

    private record Answer(boolean allowed, long remaining) {}

    static Arbitrary<Step> steps() {
        return Arbitraries.of(1, 2, 3, 7).map(Step::new);
    }

    @Override
    public void perform(Baton client, int thread, Step step) {
        history.record(
                thread,
                step,
                () -> client.limiter(name, limits).tryAcquire("subject", step.permits),
                decision -> new Answer(decision.allowed(), decision.remaining()));
    }

    @Override
    public void check(Baton observer) {
        long tightest = limits.stream().mapToLong(Limit::amount).min().orElseThrow();
        history.requireLinearizable(
                tightest,
                (left, step) -> step.permits <= left
                        ? new Effect<>(left - step.permits, new Answer(true, left - step.permits))
                        : new Effect<>(left, new Answer(false, left)));
    }
}
