package dev.baton.core.call;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The calls on one route that go together. A batch is one part, unless it combines several objects. */
final class Part {
    final List<Call<?>> calls;

    /** It stands for them all in whatever their route decides. */
    final Call<?> first;

    final int entries;

    private final AtomicReference<@Nullable Consumer<Executor>> startNext;

    /** {@code startNext} lets the calls go that have gathered behind these, on the executor that it is given. */
    Part(List<Call<?>> calls, Consumer<Executor> startNext) {
        this.calls = calls;
        this.startNext = new AtomicReference<>(startNext);
        first = calls.get(0);
        int sum = 0;
        for (Call<?> call : calls) {
            sum += call.entries;
        }
        entries = sum;
    }

    /** Lets the route's next calls go, unless that has been done. The outcome of these calls must be final. */
    void makeWay(Executor followUps) {
        Consumer<Executor> action = startNext.getAndSet(null);
        if (action != null) {
            action.accept(followUps);
        }
    }
}
