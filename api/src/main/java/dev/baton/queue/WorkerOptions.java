package dev.baton.queue;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Checks;
import dev.baton.limit.RateLimiter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a worker runs its handler. Immutable. */
public final class WorkerOptions {
    private static final WorkerOptions DEFAULTS = new WorkerOptions(new Settings());

    private final Settings settings;

    /** Changed only before the options that have it are constructed. */
    private static final class Settings {
        int concurrency = 1;
        Duration gracePeriod = Duration.ofSeconds(10);

        @Nullable
        Duration timeout;

        @Nullable
        Executor executor;

        @Nullable
        RateLimiter pace;

        @Nullable
        RateLimiter groupPace;
    }

    private WorkerOptions(Settings settings) {
        this.settings = settings;
    }

    /** Returns one message at a time, on a thread of Baton's, with no timeout and a grace period of 10 seconds. */
    public static WorkerOptions defaults() {
        return DEFAULTS;
    }

    private WorkerOptions with(Consumer<Settings> change) {
        Settings copy = new Settings();
        copy.concurrency = settings.concurrency;
        copy.gracePeriod = settings.gracePeriod;
        copy.timeout = settings.timeout;
        copy.executor = settings.executor;
        copy.pace = settings.pace;
        copy.groupPace = settings.groupPace;
        change.accept(copy);
        return new WorkerOptions(copy);
    }

    /** Sets how many messages are handled at once, up to 100,000. */
    public WorkerOptions withConcurrency(int handlers) {
        return with(copy -> copy.concurrency = (int) Checks.count("concurrency", handlers, 100_000));
    }

    /** Sets how long closing waits for the handlers that are running. It may be zero. */
    public WorkerOptions withGracePeriod(Duration time) {
        return with(copy -> copy.gracePeriod = Checks.delay("grace period", time));
    }

    /**
     * Limits how long the codec and the handler may take for one message. After that their thread is interrupted, and the
     * attempt has failed, even if the handler then returns normally. Only a settlement of its own still counts.
     *
     * <p>The message stays hidden while the handler tidies up: for as long again, and 5 seconds at most. A handler that has
     * not returned by then loses the message all the same, and no longer counts against the concurrency.
     */
    public WorkerOptions withTimeout(Duration time) {
        return with(copy -> copy.timeout = Checks.period("timeout", time));
    }

    /**
     * Runs the codec and the handler on an executor that has room for the concurrency. Baton never shuts it down. With a
     * {@linkplain #withTimeout timeout}, a message that has waited that long for the executor, and at least 5 seconds, goes
     * back with no attempt counted.
     */
    public WorkerOptions withExecutor(Executor given) {
        return with(copy -> copy.executor = requireNonNull(given, "executor"));
    }

    /**
     * Takes a permit for each message, with the queue's name as the subject. All workers on that limiter share the
     * pace, and messages keep their order.
     */
    public WorkerOptions withPace(RateLimiter limiter) {
        return with(copy -> copy.pace = requireNonNull(limiter, "limiter"));
    }

    /**
     * Takes a permit for each message that has a {@linkplain Message#withGroup group}, with the group as the subject. A
     * group that is denied is {@linkplain Delivery#deferGroup put off} until the limiter expects a permit, and for a
     * minute at most. That uses no attempt, and the worker goes on with other groups.
     */
    public WorkerOptions withGroupPace(RateLimiter limiter) {
        return with(copy -> copy.groupPace = requireNonNull(limiter, "limiter"));
    }

    /** Returns the concurrency. */
    public int concurrency() {
        return settings.concurrency;
    }

    /** Returns the grace period. */
    public Duration gracePeriod() {
        return settings.gracePeriod;
    }

    /** Returns the limit on a handler's time. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(settings.timeout);
    }

    /** Returns the application's executor. */
    public Optional<Executor> executor() {
        return Optional.ofNullable(settings.executor);
    }

    /** Returns the limiter that paces the worker. */
    public Optional<RateLimiter> pace() {
        return Optional.ofNullable(settings.pace);
    }

    /** Returns the limiter that paces each group. */
    public Optional<RateLimiter> groupPace() {
        return Optional.ofNullable(settings.groupPace);
    }
}
