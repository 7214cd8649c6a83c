package dev.baton.simulation;

import dev.baton.Baton;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LeaseOptions;
import java.util.List;
import java.util.function.BiFunction;

/** A kind of lock, as a capacity and the ways to take a share of it. */
record LockKind(int capacity, List<Share> shares) {
    static final String READ_WRITE_NAME = "catalog";

    private static final int WRITER = 1000;
    private static final int PERMITS = 3;

    /** A handle, whose leases take {@code weight} of the capacity of each name. */
    record Share(
            String label, List<String> names, int weight, BiFunction<Baton, LeaseOptions, DistributedLock> handle) {}

    static final Share READ = new Share(
            "read",
            List.of(READ_WRITE_NAME),
            1,
            (baton, options) -> baton.readWriteLock(READ_WRITE_NAME, options).readLock());
    static final Share WRITE = new Share(
            "write",
            List.of(READ_WRITE_NAME),
            WRITER,
            (baton, options) -> baton.readWriteLock(READ_WRITE_NAME, options).writeLock());

    static LockKind mutex(String name) {
        return new LockKind(1, List.of(lock(name)));
    }

    static LockKind multiLock() {
        List<String> both = List.of("b", "a");
        Share multiLock = new Share("a+b", both, 1, (baton, options) -> baton.multiLock(both, options));
        return new LockKind(1, List.of(multiLock, lock("a"), lock("b")));
    }

    static LockKind readWriteLock() {
        return new LockKind(WRITER, List.of(WRITE, READ));
    }

    static LockKind semaphore() {
        return new LockKind(PERMITS, List.of(permits(PERMITS), permits(2), permits(1), permits(1)));
    }

    /** Returns the share that leaves room for no other. */
    Share whole() {
        return shares.get(0);
    }

    private static Share lock(String name) {
        return new Share(name, List.of(name), 1, (baton, options) -> baton.lock(name, options));
    }

    private static Share permits(int count) {
        return new Share(
                count + " permits",
                List.of("pool"),
                count,
                (baton, options) -> baton.semaphore("pool", PERMITS, options).withPermits(count));
    }
}
