package dev.baton.cli;

import static java.util.Optional.ofNullable;

import dev.baton.console.operator.queue.DeadLetterFilter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose among dead letters. One is chosen if it fits them all. */
final class DeadLetterOptions {
    @Option(names = "--cause", paramLabel = "CAUSE", description = "Only those of this cause, as `causes` names it.")
    @Nullable
    String cause;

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

    DeadLetterFilter filter() {
        return new DeadLetterFilter(
                ofNullable(cause), ofNullable(error), ofNullable(payload), ofNullable(group), ofNullable(batch));
    }
}
