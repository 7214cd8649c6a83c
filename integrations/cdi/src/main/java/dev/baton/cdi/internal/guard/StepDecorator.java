package dev.baton.cdi.internal.guard;

import io.smallrye.mutiny.infrastructure.CallbackDecorator;
import io.smallrye.mutiny.tuples.Functions.Function3;
import io.smallrye.mutiny.tuples.Functions.Function4;
import io.smallrye.mutiny.tuples.Functions.Function5;
import io.smallrye.mutiny.tuples.Functions.Function6;
import io.smallrye.mutiny.tuples.Functions.Function7;
import io.smallrye.mutiny.tuples.Functions.Function8;
import io.smallrye.mutiny.tuples.Functions.Function9;
import io.smallrye.mutiny.tuples.Functions.TriConsumer;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Mutiny shows it every callback that it is given. One from outside a guarded {@code Uni} stays as it is. */
public final class StepDecorator implements CallbackDecorator {
    /** For the service loader. */
    public StepDecorator() {}

    @Override
    public <T> Supplier<T> decorate(Supplier<T> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : () -> steps.call(callback);
    }

    @Override
    public Runnable decorate(Runnable callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : () -> steps.run(callback);
    }

    @Override
    public <T> Consumer<T> decorate(Consumer<T> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : value -> steps.run(() -> callback.accept(value));
    }

    @Override
    public <A, B> BiConsumer<A, B> decorate(BiConsumer<A, B> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : (first, second) -> steps.run(() -> callback.accept(first, second));
    }

    @Override
    public <I, O> Function<I, O> decorate(Function<I, O> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : value -> steps.call(() -> callback.apply(value));
    }

    @Override
    public <A, B, O> BiFunction<A, B, O> decorate(BiFunction<A, B, O> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : (first, second) -> steps.call(() -> callback.apply(first, second));
    }

    @Override
    public <T> BinaryOperator<T> decorate(BinaryOperator<T> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : (first, second) -> steps.call(() -> callback.apply(first, second));
    }

    @Override
    public <T> Predicate<T> decorate(Predicate<T> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : value -> steps.call(() -> callback.test(value));
    }

    @Override
    public BooleanSupplier decorate(BooleanSupplier callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : () -> steps.call(callback::getAsBoolean);
    }

    @Override
    public LongConsumer decorate(LongConsumer callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : value -> steps.run(() -> callback.accept(value));
    }

    @Override
    public <A, B, C> TriConsumer<A, B, C> decorate(TriConsumer<A, B, C> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : (a, b, c) -> steps.run(() -> callback.accept(a, b, c));
    }

    @Override
    public <A, B, C, O> Function3<A, B, C, O> decorate(Function3<A, B, C, O> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : (a, b, c) -> steps.call(() -> callback.apply(a, b, c));
    }

    @Override
    public <A, B, C, D, O> Function4<A, B, C, D, O> decorate(Function4<A, B, C, D, O> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : (a, b, c, d) -> steps.call(() -> callback.apply(a, b, c, d));
    }

    @Override
    public <A, B, C, D, E, O> Function5<A, B, C, D, E, O> decorate(Function5<A, B, C, D, E, O> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : (a, b, c, d, e) -> steps.call(() -> callback.apply(a, b, c, d, e));
    }

    @Override
    public <A, B, C, D, E, F, O> Function6<A, B, C, D, E, F, O> decorate(Function6<A, B, C, D, E, F, O> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null ? callback : (a, b, c, d, e, f) -> steps.call(() -> callback.apply(a, b, c, d, e, f));
    }

    @Override
    public <A, B, C, D, E, F, G, O> Function7<A, B, C, D, E, F, G, O> decorate(
            Function7<A, B, C, D, E, F, G, O> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null
                ? callback
                : (a, b, c, d, e, f, g) -> steps.call(() -> callback.apply(a, b, c, d, e, f, g));
    }

    @Override
    public <A, B, C, D, E, F, G, H, O> Function8<A, B, C, D, E, F, G, H, O> decorate(
            Function8<A, B, C, D, E, F, G, H, O> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null
                ? callback
                : (a, b, c, d, e, f, g, h) -> steps.call(() -> callback.apply(a, b, c, d, e, f, g, h));
    }

    @Override
    public <A, B, C, D, E, F, G, H, I, O> Function9<A, B, C, D, E, F, G, H, I, O> decorate(
            Function9<A, B, C, D, E, F, G, H, I, O> callback) {
        UniSteps steps = UniSteps.ofThisThread();
        return steps == null
                ? callback
                : (a, b, c, d, e, f, g, h, i) -> steps.call(() -> callback.apply(a, b, c, d, e, f, g, h, i));
    }
}
