package dev.baton.cdi.internal.guard;

import dev.baton.Registration;
import dev.baton.guard.Admission;
import io.smallrye.mutiny.infrastructure.CallbackDecorator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one guarded {@code Uni}: the method's body, and each callback that a step gives to Mutiny. On whichever
 * thread a step runs, it is under the method's locks, and is known to be running.
 */
public final class UniSteps {
    private static final ThreadLocal<@Nullable UniSteps> OF_THREAD = new ThreadLocal<>();

    private final Admission admission;
    private final @Nullable UniSteps enclosing;
    private final Set<CompletableFuture<?>> running = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    UniSteps(Admission admission, @Nullable UniSteps enclosing) {
        this.admission = admission;
        this.enclosing = enclosing;
    }

    static @Nullable UniSteps ofThisThread() {
        return OF_THREAD.get();
    }

    /** Returns the ends of the steps that are running now, including those of guarded calls inside this one. */
    List<CompletableFuture<?>> running() {
        return List.copyOf(running);
    }

    /** Notes that the guards have been left. A callback that the method has handed out is then ordinary code. */
    void close() {
        closed = true;
    }

    void run(Runnable step) {
        var unused = call(() -> {
            step.run();
            return true;
        });
    }

    private <T extends @Nullable Object> T call(Supplier<T> step) {
        if (closed) {
            return step.get();
        }
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        noteRunning(end);
        UniSteps before = OF_THREAD.get();
        OF_THREAD.set(this);
        Registration binding = admission.bindToThisThread();
        try {
            return step.get();
        } finally {
            binding.close();
            OF_THREAD.set(before);
            end.complete(true);
        }
    }

    @SuppressWarnings("CollectionUndefinedEquality") // it removes the very object that it added
    private void noteRunning(CompletableFuture<?> end) {
        running.add(end);
        end.thenRun(() -> running.remove(end));
        if (enclosing != null) {
            enclosing.noteRunning(end);
        }
    }

    /** Mutiny shows it every callback that it is given. One from outside a guarded {@code Uni} stays as it is. */
    public static final class Decorator implements CallbackDecorator {
        /** For the service loader. */
        public Decorator() {}

        @Override
        public <T> Supplier<T> decorate(Supplier<T> callback) {
            UniSteps steps = ofThisThread();
            return steps == null ? callback : () -> steps.call(callback);
        }

        @Override
        public Runnable decorate(Runnable callback) {
            UniSteps steps = ofThisThread();
            return steps == null ? callback : () -> steps.run(callback);
        }

        @Override
        public <T> Consumer<T> decorate(Consumer<T> callback) {
            UniSteps steps = ofThisThread();
            return steps == null ? callback : value -> steps.run(() -> callback.accept(value));
        }

        @Override
        public <A, B> BiConsumer<A, B> decorate(BiConsumer<A, B> callback) {
            UniSteps steps = ofThisThread();
            return steps == null ? callback : (first, second) -> steps.run(() -> callback.accept(first, second));
        }

        @Override
        public <I, O> Function<I, O> decorate(Function<I, O> callback) {
            UniSteps steps = ofThisThread();
            return steps == null ? callback : value -> steps.call(() -> callback.apply(value));
        }

        @Override
        public <A, B, O> BiFunction<A, B, O> decorate(BiFunction<A, B, O> callback) {
            UniSteps steps = ofThisThread();
            return steps == null ? callback : (first, second) -> steps.call(() -> callback.apply(first, second));
        }
    }
}
