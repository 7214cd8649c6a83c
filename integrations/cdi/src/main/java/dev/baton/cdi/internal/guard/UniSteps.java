package dev.baton.cdi.internal.guard;

import dev.baton.Registration;
import dev.baton.guard.Admission;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.subscription.UniSubscriber;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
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
    private volatile @Nullable Context cancelledWork;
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

    /** Completes once no step is running. The end of one may start the next, as with clean-up in several parts. */
    CompletableFuture<?> idle() {
        return CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
                .thenCompose(ended -> running.stream().allMatch(CompletableFuture::isDone)
                        ? CompletableFuture.completedFuture(true)
                        : idle().thenApply(later -> true));
    }

    /** Notes that the work, whose subscribers have this context, is about to be cancelled. */
    void noteCancellation(Context ofWork) {
        cancelledWork = ofWork;
    }

    /** Returns whether a new subscriber belongs to the cancelled work, and not to something that it has set off. */
    @SuppressWarnings("ReferenceEquality") // all empty contexts are equal
    boolean isCleanUp(UniSubscriber<?> subscriber) {
        return !closed && cancelledWork != null && cancelledWork == subscriber.context();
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

    /** Runs some of Mutiny's own code, for which the guards wait as they do for a step. */
    void countAsRunning(Runnable task) {
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        noteRunning(end);
        try {
            task.run();
        } finally {
            end.complete(true);
        }
    }

    <T extends @Nullable Object> T call(Supplier<T> step) {
        if (closed) {
            return step.get();
        }
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        noteRunning(end);
        UniSteps before = OF_THREAD.get();
        OF_THREAD.set(this);
        Registration binding = admission.bindToThisThread();
        try {
            return CancellableUni.around(step.get(), this);
        } finally {
            binding.close();
            OF_THREAD.set(before);
            end.complete(true);
        }
    }

    @SuppressWarnings("CollectionUndefinedEquality") // it removes the very object that it added
    void noteRunning(CompletableFuture<?> end) {
        running.add(end);
        end.thenRun(() -> running.remove(end));
        if (enclosing != null) {
            enclosing.noteRunning(end);
        }
    }
}
