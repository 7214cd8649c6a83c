package dev.baton.lock;

import dev.baton.WaitInterruptedException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A gate that opens once enough participants have counted down. Each counts once, however often it calls. */
public interface DistributedLatch {
    /** Returns this latch's name. */
    String name();

    /** Counts a participant, and returns how many are still missing. */
    int countDown(String participant);

    /** Returns how many participants are still missing. */
    int remaining();

    /**
     * Waits up to {@code wait} for the latch to open, and returns whether it has. It looks once more when the time is
     * up, which takes a fifth of the call timeout if the server is silent.
     *
     * @throws WaitInterruptedException if the thread is interrupted
     */
    boolean await(Duration wait);

    /** Returns who has counted down and who waits. It does not depend on this handle's count or expiry. */
    LatchStatus inspect();

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link DistributedLatch}, without blocking. */
    interface Async {
        /** As {@link DistributedLatch#countDown}. */
        CompletableFuture<Integer> countDown(String participant);

        /** As {@link DistributedLatch#remaining}. */
        CompletableFuture<Integer> remaining();

        /** As {@link DistributedLatch#await}. */
        CompletableFuture<Boolean> await(Duration wait);

        /** As {@link DistributedLatch#inspect}. */
        CompletableFuture<LatchStatus> inspect();
    }
}
