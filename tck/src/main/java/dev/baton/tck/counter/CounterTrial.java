package dev.baton.tck.counter;

import dev.baton.Baton;
import dev.baton.counter.CounterOverflowException;
import dev.baton.counter.DistributedCounter;
import dev.baton.tck.history.History;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Property;
import dev.baton.tck.history.Trial;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** Gets, sets and adds, against a model that is one {@code long}. */
record CounterTrial(String name, History<CounterTrial.Step> history) implements Trial<CounterTrial.Step> {
    private static final String OVERFLOW = "overflow";
    private static final String DONE = "done";

    enum Verb {
        GET,
        ADD,
        SET
    }

    record Step(Verb verb, long amount) {
        @Override
        public String toString() {
            return verb.name().toLowerCase(Locale.ROOT) + "(" + (verb == Verb.GET ? "" : amount) + ")";
        }
    }

    static Arbitrary<Step> steps() {
        Arbitrary<Long> amounts = Arbitraries.frequencyOf(
                Tuple.of(6, Arbitraries.longs().between(-1000, 1000)),
                Tuple.of(1, Arbitraries.longs()),
                Tuple.of(1, Arbitraries.of(Long.MAX_VALUE, Long.MIN_VALUE, (1L << 53) + 1)));
        Arbitrary<Verb> verbs =
                Arbitraries.frequency(Tuple.of(2, Verb.GET), Tuple.of(6, Verb.ADD), Tuple.of(1, Verb.SET));
        return Combinators.combine(verbs, amounts).as(Step::new);
    }

    @Override
    public void perform(Baton client, int thread, Step step) {
        DistributedCounter counter = client.counter(name);
        history.<Object>record(thread, step, () -> {
            try {
                return switch (step.verb) {
                    case GET -> counter.get();
                    case ADD -> counter.add(step.amount);
                    case SET -> {
                        counter.set(step.amount);
                        yield DONE;
                    }
                };
            } catch (CounterOverflowException e) {
                return OVERFLOW;
            }
        });
    }

    @Override
    public void check(Baton observer) {
        perform(observer, Property.OBSERVER, new Step(Verb.GET, 0));
        history.requireLinearizable(0L, CounterTrial::model);
    }

    private static Effect<Long> model(long value, Step step) {
        try {
            return switch (step.verb) {
                case GET -> new Effect<>(value, value);
                case ADD -> new Effect<>(Math.addExact(value, step.amount), value + step.amount);
                case SET -> new Effect<>(step.amount, DONE);
            };
        } catch (ArithmeticException e) {
            return new Effect<>(value, OVERFLOW);
        }
    }
}
