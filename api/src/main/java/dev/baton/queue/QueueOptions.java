package dev.baton.queue;

import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * How a {@link WorkQueue} handle sends and consumes. Immutable. A duration is from 1 ms to 10 years.
 *
 * <p>The attempts and the group concurrency are stored with the queue, by the first handle that sets them and sends or
 * polls. Every handle then obeys those, and one that sets others has a warning logged. {@link WorkQueue#storeLimits}
 * changes them.
 */
public final class QueueOptions {
    private static final int DEFAULT_ATTEMPTS = 10;
    private static final QueueOptions DEFAULTS = new QueueOptions(new Settings());

    private final Settings settings;

    /** Changed only before the options that have it are constructed. */
    private static final class Settings {
        Duration visibilityTimeout = Duration.ofSeconds(30);
        OptionalInt maxAttempts = OptionalInt.empty();
        Duration firstBackoff = Duration.ofSeconds(1);
        Duration longestBackoff = Duration.ofMinutes(10);
        long capacity = Long.MAX_VALUE;
        OptionalInt groupConcurrency = OptionalInt.empty();
    }

    private QueueOptions(Settings settings) {
        this.settings = settings;
    }

    private QueueOptions with(Consumer<Settings> change) {
        Settings copy = new Settings();
        copy.visibilityTimeout = settings.visibilityTimeout;
        copy.maxAttempts = settings.maxAttempts;
        copy.firstBackoff = settings.firstBackoff;
        copy.longestBackoff = settings.longestBackoff;
        copy.capacity = settings.capacity;
        copy.groupConcurrency = settings.groupConcurrency;
        change.accept(copy);
        return new QueueOptions(copy);
    }

    /**
     * Returns a visibility timeout of 30 seconds, 10 attempts, a back-off from 1 second to 10 minutes, no capacity, and no
     * cap on a group.
     */
    public static QueueOptions defaults() {
        return DEFAULTS;
    }

    /** Sets how long a consumer has to settle a delivery before the message is delivered again. */
    public QueueOptions withVisibilityTimeout(Duration timeout) {
        return with(copy -> copy.visibilityTimeout = Checks.period("visibility timeout", timeout));
    }

    /**
     * Sets how often a message is delivered before it goes to the dead letters. It is stored until the queue has been
     * empty for 10 seconds, or for as long as a group concurrency is.
     */
    public QueueOptions withMaxAttempts(int attempts) {
        return with(copy -> copy.maxAttempts = positive("max attempts", attempts));
    }

    /**
     * Sets the pause before a retry. It doubles with each attempt up to {@code longest}, and up to half is taken off at
     * random.
     */
    public QueueOptions withBackoff(Duration first, Duration longest) {
        if (first.compareTo(longest) > 0) {
            throw new IllegalArgumentException(
                    "The first back-off, " + first + ", is longer than the longest, " + longest);
        }
        return with(copy -> {
            copy.firstBackoff = Checks.period("first back-off", first);
            copy.longestBackoff = Checks.period("longest back-off", longest);
        });
    }

    /**
     * Sets how many messages the queue may have before a send is refused. Dead letters and expired messages do not
     * count.
     */
    public QueueOptions withCapacity(long messages) {
        return with(copy -> copy.capacity = Checks.count("capacity", messages, Long.MAX_VALUE));
    }

    /**
     * Sets how many messages of one {@linkplain Message#withGroup group} may be in flight, across all consumers. It is
     * stored until the queue is deleted. Messages without a group have no such cap.
     *
     * <p>With 1, a group is in order: a message that has been delivered holds up the rest until it ends, through
     * retries, deferrals and its consumer's death. A dead letter has ended, so its group goes on.
     */
    public QueueOptions withGroupConcurrency(int messages) {
        return with(copy -> copy.groupConcurrency = positive("group concurrency", messages));
    }

    private static OptionalInt positive(String what, int value) {
        return OptionalInt.of((int) Checks.count(what, value, Integer.MAX_VALUE));
    }

    /** Returns the visibility timeout. */
    public Duration visibilityTimeout() {
        return settings.visibilityTimeout;
    }

    /** Returns the most attempts. */
    public int maxAttempts() {
        return settings.maxAttempts.orElse(DEFAULT_ATTEMPTS);
    }

    /** Returns whether the most attempts have been set. The default is not stored with the queue. */
    public boolean setsMaxAttempts() {
        return settings.maxAttempts.isPresent();
    }

    /** Returns the cap on a group's messages in flight. */
    public OptionalInt groupConcurrency() {
        return settings.groupConcurrency;
    }

    /** Returns the back-off after the first attempt. */
    public Duration firstBackoff() {
        return settings.firstBackoff;
    }

    /** Returns the longest back-off. */
    public Duration longestBackoff() {
        return settings.longestBackoff;
    }

    /** Returns the capacity, which is the largest {@code long} unless it was set. */
    public long capacity() {
        return settings.capacity;
    }
}
