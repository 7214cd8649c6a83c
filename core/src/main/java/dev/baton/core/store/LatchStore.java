package dev.baton.core.store;

import dev.baton.lock.LatchStatus;
import java.util.concurrent.CompletableFuture;

/** One latch on the server. An answer that is a number is how many participants have counted down. */
public interface LatchStore {
    CompletableFuture<Integer> countDown(String participant);

    CompletableFuture<Integer> counted();

    /**
     * As {@link #counted}, as Baton's own call for a wait that has been admitted.
     *
     * @param wantsHint whether this client is to be told when the latch opens
     */
    CompletableFuture<Integer> countedForWait(boolean wantsHint);

    CompletableFuture<LatchStatus> inspect();
}
