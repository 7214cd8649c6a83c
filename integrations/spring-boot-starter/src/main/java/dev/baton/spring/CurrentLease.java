package dev.baton.spring;

import dev.baton.lock.Lease;

/**
 * Gives a {@link Locked} method its lease. A returned {@code Mono} also has it in its context, under
 * {@code Lease.class}.
 */
public final class CurrentLease {
    static final ThreadLocal<Lease> LEASE = new ThreadLocal<>();

    private CurrentLease() {}

    /**
     * Returns the lease of the innermost locked method that this thread is in.
     *
     * @throws IllegalStateException if it is in none
     */
    public static Lease get() {
        Lease lease = LEASE.get();
        if (lease == null) {
            throw new IllegalStateException(
                    "This thread is in no @Locked method. A call from the same bean does not take the lock");
        }
        return lease;
    }
}
