package dev.baton.core.call;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The calls on one route that go together. A batch is one part, unless it combines several objects. */
final class Part {
    final List<Call<?>> calls;

    /** It stands for them all in whatever their route decides. */
    final Call<?> first;

    /** When the calls have ended, this is given the executor on which to start other callers' work. */
    final Consumer<Executor> onEnd;

    final int entries;

    Part(List<Call<?>> calls, Consumer<Executor> onEnd) {
        this.calls = calls;
        this.onEnd = onEnd;
        first = calls.get(0);
        int sum = 0;
        for (Call<?> call : calls) {
            sum += call.entries;
        }
        entries = sum;
    }
}
