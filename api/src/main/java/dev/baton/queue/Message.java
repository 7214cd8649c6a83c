package dev.baton.queue;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A payload and how to send it. Immutable.
 *
 * @param <T> the payload's type
 */
public final class Message<T> {
    private static final int MOST_URGENT = 9;
    private static final int DEFAULT_PRIORITY = 4;

    private final T payload;
    private final Settings settings;

    /** Changed only before the message that has it is constructed. */
    private static final class Settings {
        Duration delay = Duration.ZERO;

        @Nullable
        Instant dueTime;

        int priority = DEFAULT_PRIORITY;
        Map<String, String> headers = Map.of();

        @Nullable
        Duration timeToLive;

        @Nullable
        String id;

        @Nullable
        String group;

        DuplicatePolicy duplicatePolicy = DuplicatePolicy.KEEP_FIRST;

        @Nullable
        Duration uniqueFor;

        @Nullable
        Duration resultKeptFor;

        @Nullable
        String batch;
    }

    private Message(T payload, Settings settings) {
        this.payload = payload;
        this.settings = settings;
    }

    /** Returns a message that is due now, with priority 4. */
    public static <T> Message<T> of(T payload) {
        return new Message<>(requireNonNull(payload, "payload"), new Settings());
    }

    private Message<T> with(Consumer<Settings> change) {
        Settings copy = new Settings();
        copy.delay = settings.delay;
        copy.dueTime = settings.dueTime;
        copy.priority = settings.priority;
        copy.headers = settings.headers;
        copy.timeToLive = settings.timeToLive;
        copy.id = settings.id;
        copy.group = settings.group;
        copy.duplicatePolicy = settings.duplicatePolicy;
        copy.uniqueFor = settings.uniqueFor;
        copy.resultKeptFor = settings.resultKeptFor;
        copy.batch = settings.batch;
        change.accept(copy);
        return new Message<>(payload, copy);
    }

    /** Makes it due this long after the server gets it, in place of a due time. */
    public Message<T> withDelay(Duration delay) {
        return with(copy -> {
            copy.delay = Checks.delay("delay", delay);
            copy.dueTime = null;
        });
    }

    /** Makes it due at a time on the server's clock, at most 10 years ahead, in place of a delay. */
    public Message<T> withDueTime(Instant time) {
        return with(copy -> {
            copy.delay = Duration.ZERO;
            copy.dueTime = Checks.time("due time", time);
        });
    }

    /** Sets the priority, from 0 to 9. Of the messages that are due, those with the highest come first. */
    public Message<T> withPriority(int priority) {
        if (priority < 0 || priority > MOST_URGENT) {
            throw new IllegalArgumentException("priority must be from 0 to " + MOST_URGENT + ", but is " + priority);
        }
        return with(copy -> copy.priority = priority);
    }

    /** Adds one of up to 250 headers. They count towards the payload's size. */
    public Message<T> withHeader(String name, String value) {
        Checks.utf8("header value", value);
        Map<String, String> headers = new LinkedHashMap<>(settings.headers);
        headers.put(Checks.name("header name", name), value);
        Checks.count("the number of headers", headers.size(), Checks.MOST_ITEMS);
        return with(copy -> copy.headers = Collections.unmodifiableMap(headers));
    }

    /**
     * Has it expire this long after it first falls due. Unless a consumer has it, it then holds neither its id nor room
     * in the queue, and is not delivered. It is discarded, or becomes a dead letter if an attempt has failed.
     */
    public Message<T> withTimeToLive(Duration time) {
        return with(copy -> copy.timeToLive = Checks.period("time to live", time));
    }

    /**
     * Gives it an id, which does not start with {@code ~}. While the queue has a message with that id, in any state,
     * another is a duplicate, unless the first has {@linkplain #withTimeToLive expired}.
     */
    public Message<T> withId(String id) {
        if (Checks.name("message id", id).startsWith("~")) {
            throw new IllegalArgumentException("message id must not start with ~, as the ids that Baton makes do");
        }
        return with(copy -> copy.id = id);
    }

    /**
     * Puts it in a group, such as a tenant or a customer. Groups take turns, and priorities count only within one. See
     * {@link QueueOptions#withGroupConcurrency} for keeping a group in order.
     *
     * <p>The first such message upgrades the queue, which version 0.1 can then no longer use.
     */
    public Message<T> withGroup(String group) {
        return with(copy -> copy.group = Checks.name("group", group));
    }

    /**
     * Says what to do if the queue has a message with its id. Any policy but the default needs an {@linkplain #withId id},
     * and upgrades the queue.
     */
    public Message<T> withDuplicatePolicy(DuplicatePolicy policy) {
        return with(copy -> copy.duplicatePolicy = requireNonNull(policy, "policy"));
    }

    /**
     * Keeps its {@linkplain #withId id} taken for this long after it is acknowledged. Until then every send with that id
     * is a duplicate. It upgrades the queue.
     */
    public Message<T> withUniqueFor(Duration time) {
        return with(copy -> copy.uniqueFor = Checks.period("time to stay unique", time));
    }

    /**
     * Lets {@link WorkQueue#status} and {@link WorkQueue#awaitResult} show its progress, and for this long after it has
     * ended, how it ended and its result. It upgrades the queue.
     */
    public Message<T> withResultKeptFor(Duration time) {
        return with(copy -> copy.resultKeptFor = Checks.period("time to keep the result", time));
    }

    /** Makes it a member of the queue's {@link MessageBatch} of this name, which must be open. */
    public Message<T> withBatch(String name) {
        return with(copy -> copy.batch = Checks.name("batch name", name));
    }

    /** Returns the payload. */
    public T payload() {
        return payload;
    }

    /** Returns the delay, or zero. */
    public Duration delay() {
        return settings.delay;
    }

    /** Returns the due time. */
    public Optional<Instant> dueTime() {
        return Optional.ofNullable(settings.dueTime);
    }

    /** Returns the priority. */
    public int priority() {
        return settings.priority;
    }

    /** Returns the headers. */
    public Map<String, String> headers() {
        return settings.headers;
    }

    /** Returns the time to live. */
    public Optional<Duration> timeToLive() {
        return Optional.ofNullable(settings.timeToLive);
    }

    /** Returns the group. */
    public Optional<String> group() {
        return Optional.ofNullable(settings.group);
    }

    /** Returns the caller's id. */
    public Optional<String> id() {
        return Optional.ofNullable(settings.id);
    }

    /** Returns what to do if its id is taken. */
    public DuplicatePolicy duplicatePolicy() {
        return settings.duplicatePolicy;
    }

    /** Returns how long its id stays taken after it is acknowledged. */
    public Optional<Duration> uniqueFor() {
        return Optional.ofNullable(settings.uniqueFor);
    }

    /** Returns how long its result is kept. */
    public Optional<Duration> resultKeptFor() {
        return Optional.ofNullable(settings.resultKeptFor);
    }

    /** Returns the name of its batch. */
    public Optional<String> batch() {
        return Optional.ofNullable(settings.batch);
    }
}
