package dev.baton.cdi;

import dev.baton.guard.LockScope;
import dev.baton.lock.Lease;

/** Gives a {@link Locked} method its lease: in its body, and in the callbacks of the {@code Uni} that it builds. */
public final class CurrentLease {
    private CurrentLease() {}

    /**
     * Returns the lease of the nearest locked method around this code.
     *
     * @throws IllegalStateException if there is none
     */
    public static Lease get() {
        return LockScope.ofThisThread()
                .lease()
                .orElseThrow(() -> new IllegalStateException("This thread is in no @Locked method"));
    }
}
