package dev.baton.spring.integration;

import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.lock.LeaseOptions;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import org.springframework.integration.support.locks.LockRegistry;

/**
 * Gives Spring Integration reentrant locks whose leases renew themselves. It keeps nothing for a lock that is not held.
 */
public final class BatonLockRegistry implements LockRegistry<Lock> {
    private final Baton baton;
    private final String registryKey;
    private final LeaseOptions options;

    /** Creates one whose locks are named by {@code registryKey}, a colon and the lock's key. */
    public BatonLockRegistry(Baton baton, String registryKey) {
        this(baton, registryKey, LeaseOptions.defaults());
    }

    /** Creates one with other lease options. */
    public BatonLockRegistry(Baton baton, String registryKey, LeaseOptions options) {
        this.baton = requireNonNull(baton, "baton");
        this.registryKey = requireNonNull(registryKey, "registryKey");
        this.options = requireNonNull(options, "options");
    }

    /**
     * Returns the lock for a key, which must be a {@code String} or a {@code UUID} so that all processes agree on its
     * text.
     */
    @Override
    public Lock obtain(Object key) {
        if (!(key instanceof String || key instanceof UUID)) {
            throw new IllegalArgumentException("A lock's key must be a String or a UUID, and is a "
                    + key.getClass().getName());
        }
        return baton.lock(registryKey + ":" + key, options).asLock();
    }
}
