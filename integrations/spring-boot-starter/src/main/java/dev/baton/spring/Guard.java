package dev.baton.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.lock.Lease;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one annotation does around one method. */
interface Guard {
    /** Lets a call in, or throws. It may block. */
    Pass enter(@Nullable Object[] arguments);

    /** The rest of a call. */
    interface Body {
        @Nullable
        Object run() throws Throwable;
    }

    /** One call that was let in. */
    interface Pass {
        /** Returns the result of an earlier call, if that is to stand for this one. */
        default Optional<Supplier<@Nullable Object>> replay() {
            return Optional.empty();
        }

        default Optional<Lease> lease() {
            return Optional.empty();
        }

        /** Ends the call. The future fails if the call must not count as a success. */
        default CompletableFuture<?> exit(boolean succeeded, @Nullable Object result) {
            return completedFuture(true);
        }

        /** Ends a call whose subscriber has cancelled, so that its work may be done, undone or going on. */
        default void cancel() {
            exit(false, null);
        }

        /** Returns whether the call ends with its caller's transaction, if there is one. */
        default boolean followsCaller() {
            return true;
        }

        default @Nullable Object run(Body body) throws Throwable {
            Lease outer = CurrentLease.LEASE.get();
            lease().ifPresent(CurrentLease.LEASE::set);
            try {
                return body.run();
            } finally {
                CurrentLease.LEASE.set(outer);
            }
        }
    }
}
