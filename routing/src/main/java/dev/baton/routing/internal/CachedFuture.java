package dev.baton.routing.internal;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The latest attempt to get a value. Callers share it, and the first to find it failed or unusable starts another. */
final class CachedFuture<T> {
    private final Consumer<CompletableFuture<T>> start;
    private final Predicate<T> usable;
    private final AtomicReference<CompletableFuture<T>> latest =
            new AtomicReference<>(CompletableFuture.failedFuture(new IllegalStateException("not tried yet")));

    CachedFuture(Consumer<CompletableFuture<T>> start, Predicate<T> usable) {
        this.start = start;
        this.usable = usable;
    }

    CompletableFuture<T> get() {
        CompletableFuture<T> current = requireNonNull(latest.get());
        if (!current.isDone() || (!current.isCompletedExceptionally() && usable.test(current.join()))) {
            return current;
        }
        CompletableFuture<T> next = new CompletableFuture<>();
        if (!latest.compareAndSet(current, next)) {
            return requireNonNull(latest.get());
        }
        start.accept(next);
        return next;
    }

    /** Returns the value if it is there and usable, and starts nothing. */
    @Nullable
    T peek() {
        CompletableFuture<T> current = requireNonNull(latest.get());
        return current.isDone() && !current.isCompletedExceptionally() && usable.test(current.join())
                ? current.join()
                : null;
    }

    void set(T value) {
        latest.set(CompletableFuture.completedFuture(value));
    }
}
