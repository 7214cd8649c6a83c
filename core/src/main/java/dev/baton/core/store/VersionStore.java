package dev.baton.core.store;

import java.util.concurrent.CompletableFuture;

/** The versions by which a ledger or inventory is found to have lost writes. */
public interface VersionStore {
    /** Shows the server what a client has seen. Its answer is whether the object is now marked as rolled back. */
    CompletableFuture<Boolean> check(ObjectName object, VersionWitness witness);

    /** As {@link #check}, for an application's question, which an outage refuses as it does any read. */
    CompletableFuture<Boolean> isRolledBack(ObjectName object, VersionWitness witness);

    /** Removes that mark. Its answer is whether writes were being refused. */
    CompletableFuture<Boolean> acceptLoss(ObjectName object, VersionWitness witness);
}
