package dev.baton.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import dev.baton.queue.QueuedMessage;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose among dead letters. One is chosen if it fits them all. */
final class DeadLetterFilter {
    @Option(names = "--error", paramLabel = "TEXT", description = "Only those with this in their error or stack.")
    @Nullable
    String error;

    @Option(names = "--payload", paramLabel = "TEXT", description = "Only those with this in their payload.")
    @Nullable
    String payload;

    @Option(names = "--group", paramLabel = "GROUP", description = "Only those of this group.")
    @Nullable
    String group;

    @Option(names = "--batch", paramLabel = "BATCH", description = "Only the members of this batch.")
    @Nullable
    String batch;

    /** Returns the filter, if any option is given. */
    Optional<Predicate<QueuedMessage<String>>> predicate() {
        // As from a shell's unset variable. Every message has the empty text in it.
        checkArgument(Stream.of(error, payload, group, batch).noneMatch(""::equals), "A filter must not be empty");
        return options().isEmpty() ? Optional.empty() : Optional.of(this::fits);
    }

    /** Says which dead letters are meant, for a question. */
    String describe() {
        return options().isEmpty() ? "all dead letters" : "the dead letters with " + options();
    }

    private boolean fits(QueuedMessage<String> dead) {
        return (error == null
                        || dead.lastError().orElse("").contains(error)
                        || dead.lastStackTrace().orElse("").contains(error))
                && (payload == null || dead.payload().contains(payload))
                && (group == null || dead.group().equals(Optional.of(group)))
                && (batch == null || dead.batch().equals(Optional.of(batch)));
    }

    private String options() {
        return Stream.of(
                        option("error", error),
                        option("payload", payload),
                        option("group", group),
                        option("batch", batch))
                .flatMap(Optional::stream)
                .collect(joining(" and "));
    }

    private static Optional<String> option(String name, @Nullable String value) {
        return Optional.ofNullable(value).map(text -> name + " \"" + text + "\"");
    }
}
