package dev.baton.console.operator.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import dev.baton.queue.QueuedMessage;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses the dead letters that fit all its parts.
 *
 * @param cause the {@linkplain Cause#id id} of their cause
 * @param error a text in their reason or stack trace
 * @param payload a text in their payload
 */
public record DeadLetterFilter(
        Optional<String> cause,
        Optional<String> error,
        Optional<String> payload,
        Optional<String> group,
        Optional<String> batch)
        implements Predicate<QueuedMessage<Payload>> {
    public static final DeadLetterFilter ALL = new DeadLetterFilter(
            Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    public DeadLetterFilter {
        // As from a shell's unset variable. Every message has the empty text in it.
        checkArgument(
                Stream.of(cause, error, payload, group, batch).noneMatch(Optional.of("")::equals),
                "A filter must not be empty");
        cause.ifPresent(id -> checkArgument(
                id.matches("[0-9a-f]{12}"), "A cause is given by its id from the list of causes, but is \"%s\"", id));
    }

    public static DeadLetterFilter ofCause(String id) {
        return new DeadLetterFilter(
                Optional.of(id), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
    }

    public boolean choosesAll() {
        return equals(ALL);
    }

    @Override
    public boolean test(QueuedMessage<Payload> dead) {
        return (group.isEmpty() || group.equals(dead.group()))
                && (batch.isEmpty() || batch.equals(dead.batch()))
                && (error.isEmpty()
                        || dead.lastError().orElse("").contains(error.get())
                        || dead.lastStackTrace().orElse("").contains(error.get()))
                && (payload.isEmpty() || dead.payload().text().contains(payload.get()))
                && (cause.isEmpty() || cause.get().equals(Cause.of(dead).id()));
    }

    /** Says which dead letters are meant, for a question. */
    public String describe() {
        String parts = Stream.of(
                        cause.map(id -> "the cause " + id),
                        error.map(text -> "\"" + text + "\" in their error"),
                        payload.map(text -> "\"" + text + "\" in their payload"),
                        group.map(name -> "the group \"" + name + "\""),
                        batch.map(name -> "the batch \"" + name + "\""))
                .flatMap(Optional::stream)
                .collect(joining(" and "));
        return parts.isEmpty() ? "all dead letters" : "the dead letters with " + parts;
    }
}
