package dev.baton.fleet;

import dev.baton.Registration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One member's place in a {@link Group} or in {@link Partitions}. It renews itself and rides out outages. If its term
 * runs out all the same, it joins again when it can, until it or its {@code Baton} is closed.
 */
public interface Membership extends Registration {
    /**
     * Returns whether it is a member now, judged on this process's clock with no I/O. It turns false before its term
     * can end on the server.
     */
    boolean isLive();

    /**
     * Leaves for good, without blocking. {@link #isLive} is false when this returns.
     *
     * @return a future that completes once its partitions have been revoked and the server has been told, or could not
     *     be reached. Baton then goes on trying until the term has ended. Cancelling the future changes nothing
     */
    CompletableFuture<@Nullable Void> leave();

    /** As {@link #leave}. It does not wait, but {@code Baton.close()} does. */
    @Override
    void close();
}
