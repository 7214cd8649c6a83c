package dev.baton.core.store;

import com.google.common.collect.Comparators;
import dev.baton.lock.LeaseOptions;
import java.time.Duration;

/**
 * What a handle asks of one lock on the server. Every kind of lock is a capacity that requests take a weight of.
 *
 * @param label how inspection shows the holder
 */
public record LockSpec(ObjectName object, long weight, long capacity, String label, LeaseOptions options) {
    /** A read-write lock's capacity. A writer takes all of it, and a reader 1. */
    public static final long WRITER = 1L << 31;

    public ObjectKind kind() {
        return object.kind();
    }

    public String name() {
        return object.name();
    }

    public LockSpec weighing(long other) {
        return new LockSpec(object, other, capacity, label, options);
    }

    public LockSpec with(String otherLabel, LeaseOptions otherOptions) {
        return new LockSpec(object, weight, capacity, otherLabel, otherOptions);
    }

    /** Returns whether the label is the application's, and not the process. */
    public boolean hasOwnLabel() {
        return kind() == ObjectKind.ELECTION || options.label().isPresent();
    }

    /** Returns how long a grant or renewal lasts. */
    public Duration term() {
        return Comparators.min(options.term(), options.maximumHold().orElse(options.term()));
    }

    /** Returns the nanoseconds between renewals. A lease outlives an outage of this length. */
    public long renewalInterval() {
        return term().toNanos() / 3;
    }

    /** Returns whether a handed grant, which is short, may reach its caller before its first renewal. */
    public boolean acceptsShortGrant() {
        return options.renews()
                && options.minimumHold().isZero()
                && options.replicas() == 0
                && kind() != ObjectKind.ELECTION;
    }

    @Override
    public String toString() {
        return object.toString();
    }
}
