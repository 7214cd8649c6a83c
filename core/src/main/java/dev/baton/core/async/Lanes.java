package dev.baton.core.async;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Takes an asynchronous step for each item of a list, with a few under way at once. */
public final class Lanes<T> {
    private final List<T> items;
    private final Function<T, CompletableFuture<?>> step;
    private final AtomicInteger started = new AtomicInteger();
    private final AtomicInteger finished = new AtomicInteger();
    private final CompletableFuture<Boolean> whole = new CompletableFuture<>();

    private Lanes(List<T> items, Function<T, CompletableFuture<?>> step) {
        this.items = items;
        this.step = step;
    }

    /** The future fails with the first step that does. After that, or once it is cancelled, no more are started. */
    public static <T> CompletableFuture<Boolean> forEach(
            List<T> items, int atOnce, Function<T, CompletableFuture<?>> step) {
        if (items.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        Lanes<T> lanes = new Lanes<>(items, step);
        for (int i = 0; i < atOnce; i++) {
            lanes.runLane();
        }
        return lanes.whole;
    }

    /** It loops over steps that are done at once, since calling itself for each would overflow the stack. */
    private void runLane() {
        for (int next = started.getAndIncrement();
                next < items.size() && !whole.isDone();
                next = started.getAndIncrement()) {
            CompletableFuture<?> running = start(items.get(next));
            if (!running.isDone()) {
                Futures.when(running, () -> {
                    count(running);
                    runLane();
                });
                return;
            }
            count(running);
        }
    }

    private CompletableFuture<?> start(T item) {
        try {
            return step.apply(item);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private void count(CompletableFuture<?> ended) {
        Futures.when(
                ended,
                answer -> {
                    if (finished.incrementAndGet() == items.size()) {
                        whole.complete(true);
                    }
                },
                whole::completeExceptionally);
    }
}
