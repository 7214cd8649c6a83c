package dev.baton.tck.counter;

import dev.baton.counter.CounterOverflowException;
import dev.baton.counter.DistributedCounter;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Operation;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * A counter in exact arithmetic.
 *
 * @param keys for each idempotency key, its delta and the value after it
 */
record CounterModel(boolean present, long value, Map<String, List<Long>> keys) {
    static final CounterModel ABSENT = new CounterModel(false, 0, Map.of());
    static final Operation<CounterModel> GET = of("get()", DistributedCounter::get, state -> state.answer(state.value));
    private static final String OVERFLOW = "overflow";

    /** Returns small numbers, and those around 2<sup>53</sup> and both ends of {@code long}. */
    static Arbitrary<Long> edges() {
        return Combinators.combine(
                        Arbitraries.of(
                                0L,
                                1L << 53,
                                -1L << 53,
                                Long.MAX_VALUE,
                                1_000_000_000L,
                                -1_000_000_000L,
                                1_000_000_000_000_000L,
                                -1_000_000_000_000_000L),
                        Arbitraries.longs().between(-2, 2))
                .as(Long::sum);
    }

    static Arbitrary<Operation<CounterModel>> operations(Arbitrary<Long> numbers) {
        return Combinators.combine(numbers, numbers, numbers, Arbitraries.of("a", "b", "c", "d"))
                .flatAs((a, b, c, key) -> Arbitraries.of(List.of(
                        GET,
                        of("add(" + a + ")", counter -> counter.add(a), state -> state.add(a, sum -> sum)),
                        within(a, Math.min(b, c), Math.max(b, c)),
                        of(
                                "addIfPresent(" + a + ")",
                                counter -> counter.addIfPresent(a),
                                state -> state.present
                                        ? state.add(a, OptionalLong::of)
                                        : state.answer(OptionalLong.empty())),
                        once(key, a),
                        of(
                                "compareAndSet(" + a + ", " + b + ")",
                                counter -> counter.compareAndSet(a, b),
                                state -> state.value == a ? new Effect<>(state.with(b), true) : state.answer(false)),
                        of(
                                "getAndReset()",
                                DistributedCounter::getAndReset,
                                state -> new Effect<>(new CounterModel(state.present, 0, state.keys), state.value)),
                        of(
                                "delete()",
                                DistributedCounter::delete,
                                state -> new Effect<>(new CounterModel(false, 0, state.keys), state.present)))));
    }

    private static Operation<CounterModel> within(long delta, long min, long max) {
        return of(
                "addWithin(" + delta + ", " + min + ", " + max + ")",
                counter -> counter.addWithin(delta, min, max),
                state -> state.sum(delta).compareTo(BigInteger.valueOf(min)) < 0
                                || state.sum(delta).compareTo(BigInteger.valueOf(max)) > 0
                        ? state.answer(OptionalLong.empty())
                        : state.add(delta, OptionalLong::of));
    }

    private static Operation<CounterModel> once(String key, long delta) {
        return of(
                "addOnce(" + key + ", " + delta + ")",
                counter -> {
                    var addition = counter.addOnce(key, delta);
                    return addition.outcome() + " " + addition.value();
                },
                state -> {
                    List<Long> first = state.keys.get(key);
                    if (first != null) {
                        return state.answer((first.get(0) == delta ? "DUPLICATE " : "CONFLICT ") + first.get(1));
                    }
                    Effect<CounterModel> added = state.add(delta, sum -> "APPLIED " + sum);
                    long sum = added.state().value;
                    return added.result().equals(OVERFLOW)
                            ? added
                            : new Effect<>(
                                    new CounterModel(true, sum, Operation.with(state.keys, key, List.of(delta, sum))),
                                    added.result());
                });
    }

    private static Operation<CounterModel> of(
            String label,
            Function<DistributedCounter, Object> call,
            Function<CounterModel, Effect<CounterModel>> model) {
        return new Operation<>(
                label,
                (client, name) -> {
                    try {
                        return call.apply(client.counter(name));
                    } catch (CounterOverflowException e) {
                        return OVERFLOW;
                    }
                },
                model);
    }

    private BigInteger sum(long delta) {
        return BigInteger.valueOf(value).add(BigInteger.valueOf(delta));
    }

    private Effect<CounterModel> add(long delta, LongFunction<Object> result) {
        return sum(delta).bitLength() < Long.SIZE
                ? new Effect<>(with(value + delta), result.apply(value + delta))
                : answer(OVERFLOW);
    }

    private CounterModel with(long next) {
        return new CounterModel(true, next, keys);
    }

    private Effect<CounterModel> answer(Object result) {
        return new Effect<>(this, result);
    }
}
