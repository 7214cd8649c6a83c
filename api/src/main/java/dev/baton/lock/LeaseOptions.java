package dev.baton.lock;

import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a {@link Lease} is granted and how long it lasts. Immutable. A duration is from 1 ms to 10 years. */
public final class LeaseOptions {
    private static final LeaseOptions DEFAULTS = renewing(Duration.ofSeconds(30));

    private final Duration term;
    private final boolean renews;
    private final Duration minimumHold;
    private final @Nullable Duration maximumHold;
    private final int replicas;
    private final Duration replicaTimeout;
    private final @Nullable String label;

    private LeaseOptions(
            Duration term,
            boolean renews,
            Duration minimumHold,
            @Nullable Duration maximumHold,
            int replicas,
            Duration replicaTimeout,
            @Nullable String label) {
        this.term = Checks.period("term", term);
        this.renews = renews;
        this.minimumHold = minimumHold;
        this.maximumHold = maximumHold;
        this.replicas = replicas;
        this.replicaTimeout = replicaTimeout;
        this.label = label;
    }

    /** Returns the options of a lease that renews itself, with a term of 30 seconds. */
    public static LeaseOptions defaults() {
        return DEFAULTS;
    }

    /**
     * A lease that renews itself every third of {@code term} until it is released. The term is how long a dead holder
     * keeps others waiting. A lease that is garbage-collected unreleased is logged, and no longer renewed.
     */
    public static LeaseOptions renewing(Duration term) {
        return new LeaseOptions(term, true, Duration.ZERO, null, 0, Duration.ZERO, null);
    }

    /** A lease that is lost after {@code term}, unless it is released or extended before. */
    public static LeaseOptions fixedTerm(Duration term) {
        return new LeaseOptions(term, false, Duration.ZERO, null, 0, Duration.ZERO, null);
    }

    /**
     * Keeps others out for this long after the grant, even if the holder releases, shuts down or dies. It may be zero.
     */
    public LeaseOptions withMinimumHold(Duration time) {
        return new LeaseOptions(
                term, renews, Checks.delay("minimum hold", time), maximumHold, replicas, replicaTimeout, label);
    }

    /**
     * Has the lease lost this long after the grant, so that a stuck holder cannot keep the lock. It is then released as
     * {@link Lease#onLost} describes.
     */
    public LeaseOptions withMaximumHold(Duration time) {
        return new LeaseOptions(
                term, renews, minimumHold, Checks.period("maximum hold", time), replicas, replicaTimeout, label);
    }

    /**
     * Grants and extends a lease only once at least this many replicas have it, and otherwise throws {@link
     * ReplicationException}. Baton waits for the replicas that a primary has in any case. With this it also refuses to
     * go on when fewer are left.
     *
     * @param timeout shorter than the call timeout
     */
    public LeaseOptions withReplicas(int count, Duration timeout) {
        return new LeaseOptions(
                term,
                renews,
                minimumHold,
                maximumHold,
                (int) Checks.count("replicas", count, Checks.MOST_ITEMS),
                Checks.period("replica timeout", timeout),
                label);
    }

    /**
     * Sets what others see as the holder's {@linkplain LockStatus.Holder#label label}, beside its process and host.
     * A lease that is imported shows the importer's process.
     *
     * @param text any text of 1 byte to 1 KiB
     */
    public LeaseOptions withLabel(String text) {
        return new LeaseOptions(
                term, renews, minimumHold, maximumHold, replicas, replicaTimeout, Checks.name("label", text));
    }

    /** Returns how long the lease lasts without a renewal. */
    public Duration term() {
        return term;
    }

    /** Returns whether the lease renews itself. */
    public boolean renews() {
        return renews;
    }

    /** Returns the minimum hold, or zero. */
    public Duration minimumHold() {
        return minimumHold;
    }

    /** Returns the maximum hold. */
    public Optional<Duration> maximumHold() {
        return Optional.ofNullable(maximumHold);
    }

    /** Returns how many replicas must acknowledge a grant, or zero. */
    public int replicas() {
        return replicas;
    }

    /** Returns how long the replicas may take. */
    public Duration replicaTimeout() {
        return replicaTimeout;
    }

    /** Returns the label, if one was set. */
    public Optional<String> label() {
        return Optional.ofNullable(label);
    }

    @Override
    public String toString() {
        return (renews ? "renewing term of " : "fixed term of ") + term;
    }
}
