package dev.baton.cdi.internal.guard;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.UniInterceptor;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.operators.UniOperator;
import io.smallrye.mutiny.operators.uni.UniOperatorProcessor;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import java.util.concurrent.CompletableFuture;

/**
 * A part of a guarded method's work, which does not start once its subscriber has cancelled.
 *
 * <p>Mutiny alone would start it, after the lock is gone. It runs a source such as {@code item(supplier)} whatever its
 * subscriber says, and {@code chain} never cancels an inner {@code Uni} whose subscription comes late, as one does from
 * {@code runSubscriptionOn}. So each source, and each {@code Uni} that a step returns, hands out its subscription first,
 * and starts only if that still stands.
 *
 * <p>Clean-up, as in {@code eventually}, counts as running until it has ended. Mutiny cancels the steps before it only then.
 */
public final class CancellableUni<T> extends UniOperator<T, T> {
    private final UniSteps steps;

    private CancellableUni(Uni<T> part, UniSteps steps) {
        super(part);
        this.steps = steps;
    }

    /** Wraps a step's result if it is one of Mutiny's own {@code Uni}s, whose classes no application names. */
    @SuppressWarnings("unchecked")
    static <R> R around(R result, UniSteps steps) {
        return result instanceof Uni<?> part && part.getClass().getName().startsWith("io.smallrye.mutiny.")
                ? (R) new CancellableUni<>(part, steps)
                : result;
    }

    @Override
    public void subscribe(UniSubscriber<? super T> subscriber) {
        // It counts as running before it looks, so a cancellation either stops it or waits for it.
        steps.countAsRunning(() -> {
            Link<T> link = new Link<>(subscriber);
            subscriber.onSubscribe(link);
            boolean chainIsCancelled = subscriber instanceof UniOperatorProcessor<?, ?> chain && chain.isCancelled();
            if (!link.isCancelled() && !chainIsCancelled) {
                if (steps.isCleanUp(subscriber)) {
                    steps.noteRunning(link.ended);
                }
                AbstractUni.subscribe(upstream(), link);
            }
        });
    }

    /** A subscription that can be cancelled before the one behind it has come. */
    private static final class Link<T> extends UniOperatorProcessor<T, T> {
        final CompletableFuture<Boolean> ended = new CompletableFuture<>();

        Link(UniSubscriber<? super T> subscriber) {
            super(subscriber);
        }

        @Override
        public void onSubscribe(UniSubscription subscription) {
            if (!compareAndSetUpstreamSubscription(null, subscription)) {
                subscription.cancel();
            }
        }

        @Override
        public void onItem(T item) {
            endWith(() -> super.onItem(item));
        }

        @Override
        public void onFailure(Throwable failure) {
            endWith(() -> super.onFailure(failure));
        }

        @Override
        public void cancel() {
            endWith(super::cancel);
        }

        private void endWith(Runnable signal) {
            try {
                signal.run();
            } finally {
                ended.complete(true);
            }
        }
    }

    /** Mutiny shows it every {@code Uni} that is made. One from outside a guarded method stays as it is. */
    public static final class Sources implements UniInterceptor {
        /** For the service loader. */
        public Sources() {}

        @Override
        public <T> Uni<T> onUniCreation(Uni<T> created) {
            UniSteps steps = UniSteps.ofThisThread();
            return steps == null || created instanceof UniOperator ? created : new CancellableUni<>(created, steps);
        }
    }
}
