package dev.baton.tck.history;

import com.google.common.collect.ImmutableMap;
import dev.baton.Baton;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.stage.Stage;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import net.jqwik.api.Arbitrary;

/**
 * A call together with what a sequential model says of it.
 *
 * @param call makes the call on the object of a given name, and returns what can be compared
 * @param <S> the model's state
 */
public record Operation<S>(String label, BiFunction<Baton, String, Object> call, Function<S, Effect<S>> model) {
    /**
     * Checks, with and without faults, that programs of these operations are linearizable. The {@code fixed} ones run
     * before and after each.
     */
    public static <S> void requireLinearizable(
            Stage stage, S initial, List<Operation<S>> fixed, Arbitrary<Operation<S>> operations) {
        Baton first = stage.client();
        Property.both(
                stage,
                property -> property.<Operation<S>, Operation<S>>check(operations, (name, history) -> {
                    Program<S> program = new Program<>(name, history, initial, fixed);
                    program.observe(first);
                    return program;
                }));
    }

    /** Returns a trial that checks one program of operations. */
    public static <S> Trial<Operation<S>> trial(String name, History<Operation<S>> history, S initial) {
        return new Program<>(name, history, initial, List.of());
    }

    private record Program<S>(String name, History<Operation<S>> history, S initial, List<Operation<S>> fixed)
            implements Trial<Operation<S>> {
        @Override
        public void perform(Baton client, int thread, Operation<S> step) {
            history.record(thread, step, () -> step.call.apply(client, name));
        }

        void observe(Baton observer) {
            fixed.forEach(step -> perform(observer, Property.OBSERVER, step));
        }

        @Override
        public void check(Baton observer) {
            observe(observer);
            history.requireLinearizable(initial, (state, step) -> step.model.apply(state));
        }
    }

    /** Returns a copy of a model's map with one entry set. */
    public static <K, V> Map<K, V> with(Map<K, V> map, K key, V value) {
        return ImmutableMap.<K, V>builder().putAll(map).put(key, value).buildKeepingLast();
    }

    @Override
    public String toString() {
        return label;
    }
}
