package dev.baton.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.baton.cli.Output.row;
import static dev.baton.cli.QueueRows.groupRow;
import static dev.baton.cli.QueueRows.messageRow;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.baton.DataLoss;
import dev.baton.Page;
import dev.baton.cli.QueueRows.Overview;
import dev.baton.core.store.ObjectKind;
import dev.baton.queue.ListedState;
import dev.baton.queue.MessageGroup;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerStatus;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Looks into queues, pauses them and their groups, and deals with their dead letters. */
@Command(
        name = "queues",
        description = "Shows and controls queues: messages, dead letters, groups, schedules and workers.",
        footer = {
            "",
            "Examples:",
            "  baton queues messages mail --state in-flight",
            "  baton queues dead mail --stack --max 3",
            "  baton queues redrive mail --error ConnectException --yes",
            "  baton queues pause mail --group acme"
        })
final class QueuesCommand extends OperatorCommand {
    /** The option of a command that is for a whole queue, or for one of its groups. */
    static final class Group {
        @Option(names = "--group", paramLabel = "GROUP", description = "For this group of the queue.")
        @Nullable
        String name;
    }

    @Command(description = "Lists the queues with their counts.")
    void list() {
        print(session -> session.catalog.names(ObjectKind.QUEUE).stream()
                .map(name -> Overview.of(queue(session, name)).asRow()));
    }

    @Command(description = "Shows a queue's counts and next tick, or a group's counts.")
    void show(@Parameters(paramLabel = "NAME") String name, @Mixin Group group) {
        printRow(name, queue -> {
            Overview overview = noteIfUnused(queue);
            return group.name == null
                    ? overview.asRow()
                    : groupRow(queue.group(group.name).stats());
        });
    }

    @Command(description = "Lists the messages in a state. Payloads are shown as UTF-8.")
    void messages(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--state",
                            required = true,
                            paramLabel = "STATE",
                            description = "ready, delayed, retrying, in-flight or dead.")
                    String state,
            @Mixin Paging paging) {
        ListedState listed = Stream.of(ListedState.values())
                .filter(each -> QueueRows.word(each).equalsIgnoreCase(state.replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "--state must be ready, delayed, retrying, in-flight or dead, but is \"" + state + "\""));
        with(
                name,
                queue -> printMessages(
                        queue,
                        paging.read(max -> queue.list(listed, max), (cursor, max) -> queue.list(listed, cursor, max)),
                        false));
    }

    @Command(description = "Shows one message, and its stack if it is a dead letter.")
    void message(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ID") String id) {
        with(name, queue -> {
            QueuedMessage<String> found = queue.find(id).orElseThrow(() -> hasNo(name, "message", id));
            printMessages(queue, Page.of(List.of(found), Optional.empty()), true);
        });
    }

    @Command(description = "Lists dead letters, the oldest first. Payloads are shown as UTF-8.")
    void dead(
            @Parameters(paramLabel = "NAME") String name,
            @Mixin DeadLetterFilter filter,
            @Mixin Paging paging,
            @Option(names = "--skip", paramLabel = "N", defaultValue = "0", description = "Leave out the first N.")
                    long skip,
            @Option(names = "--stack", description = "Print their stacks too. JSON always has them.") boolean stack) {
        Predicate<QueuedMessage<String>> isWanted = filter.predicate().orElse(any -> true);
        with(name, queue -> {
            Page<QueuedMessage<String>> page = paging.read(
                    max -> queue.list(ListedState.DEAD, max),
                    (cursor, max) -> queue.list(ListedState.DEAD, cursor, max),
                    isWanted,
                    skip);
            printMessages(queue, page, stack);
        });
    }

    @Command(description = "Has dead letters delivered again: one, those that fit a filter, or all.")
    void redrive(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ID", arity = "0..1") @Nullable String id,
            @Mixin DeadLetterFilter filter,
            @Mixin Consent consent) {
        Optional<Predicate<QueuedMessage<String>>> chosen = filter.predicate();
        checkArgument(id == null || chosen.isEmpty(), "Give an id or a filter, not both");
        consent.require(
                "Deliver " + (id == null ? filter.describe() : "\"" + id + "\"") + " of queue \"" + name + "\" again?");
        printRow(name, queue -> {
            if (id == null) {
                return row("redriven", chosen.map(queue::redriveIf).orElseGet(queue::redriveAll));
            } else if (queue.redrive(id) != WorkQueue.Outcome.APPLIED) {
                throw hasNo(name, "dead letter", id);
            }
            return row("redriven", 1);
        });
    }

    @Command(description = "Removes dead letters for good: those that fit a filter, or all.")
    void purge(@Parameters(paramLabel = "NAME") String name, @Mixin DeadLetterFilter filter, @Mixin Consent consent) {
        Optional<Predicate<QueuedMessage<String>>> chosen = filter.predicate();
        consent.require("Remove " + filter.describe() + " of queue \"" + name + "\"?");
        printRow(
                name,
                queue -> row("purged", chosen.map(queue::purgeDeadLettersIf).orElseGet(queue::purgeDeadLetters)));
    }

    @Command(description = "Removes one message that is not in flight, or all that wait in a group.")
    void cancel(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ID", arity = "0..1") @Nullable String id,
            @Mixin Group group,
            @Mixin Consent consent) {
        checkArgument((id == null) != (group.name == null), "Give either a message's id or --group");
        consent.require("Remove " + (id == null ? "the messages that wait in group \"" + group.name : "\"" + id)
                + "\" of queue \"" + name + "\"?");
        printRow(name, queue -> {
            if (id == null) {
                return row("cancelled", queue.group(requireNonNull(group.name)).cancel());
            }
            return switch (queue.cancel(id)) {
                case APPLIED -> row("cancelled", 1);
                case NOT_FOUND -> throw hasNo(name, "message", id);
                case WRONG_STATE -> throw new Refusal("\"" + id + "\" is in flight, and so cannot be cancelled");
            };
        });
    }

    @Command(description = "Stops the deliveries of a queue or a group. What is in flight goes on.")
    void pause(@Parameters(paramLabel = "NAME") String name, @Mixin Group group) {
        change(name, group, WorkQueue::pause, MessageGroup::pause);
    }

    @Command(description = "Ends the pause of a queue or a group.")
    void resume(@Parameters(paramLabel = "NAME") String name, @Mixin Group group) {
        change(name, group, WorkQueue::resume, MessageGroup::resume);
    }

    @Command(description = "Lists the groups that have messages or are paused, with their counts.")
    void groups(@Parameters(paramLabel = "NAME") String name, @Mixin Paging paging) {
        with(name, queue -> printPage(paging.read(queue::groups, queue::groups).map(QueueRows::groupRow)));
    }

    @Command(description = "Lists the schedules, with their next and last tick.")
    void schedules(@Parameters(paramLabel = "NAME") String name, @Mixin Paging paging) {
        with(
                name,
                queue -> printPage(
                        paging.read(queue::schedules, queue::schedules).map(QueueRows::scheduleRow)));
    }

    @Command(description = "Stops a schedule on every instance, until one declares it again.")
    void unschedule(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SCHEDULE") String schedule,
            @Mixin Consent consent) {
        consent.require("Remove schedule \"" + schedule + "\" of queue \"" + name + "\"?");
        printRow(name, queue -> {
            if (!queue.removeSchedule(schedule)) {
                throw hasNo(name, "schedule", schedule);
            }
            return row("removed", schedule);
        });
    }

    @Command(description = "Lists the workers, with when each was last heard. A live one calls every 10 seconds.")
    void workers(@Parameters(paramLabel = "NAME") String name, @Mixin Paging paging) {
        with(
                name,
                queue -> printPage(paging.read(queue::workers, queue::workers).map(QueueRows::workerRow)));
    }

    @Command(description = "Shows the progress and result of a message whose sender has asked for them.")
    void result(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--wait", paramLabel = "TIME", description = "Wait up to this long for it to end.")
                    @Nullable
                    Duration wait) {
        printRow(
                name,
                queue -> (wait == null ? queue.status(id) : queue.awaitResult(id, wait))
                        .map(status -> QueueRows.resultRow(id, status))
                        .orElseThrow(() -> hasNo(name, "kept result for", id)));
    }

    @Command(description = "Shows a batch's state and counts.")
    void batch(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "BATCH") String batch) {
        printRow(
                name,
                queue -> queue.batch(batch)
                        .status()
                        .map(QueueRows::batchRow)
                        .orElseThrow(() -> hasNo(name, "batch", batch)));
    }

    /** Changes a queue or one of its groups, and prints how that then stands. */
    private void change(String name, Group group, Consumer<WorkQueue<?>> ofQueue, Consumer<MessageGroup> ofGroup) {
        printRow(name, queue -> {
            noteIfUnused(queue);
            if (group.name == null) {
                ofQueue.accept(queue);
                return Overview.of(queue).asRow();
            }
            MessageGroup chosen = queue.group(group.name);
            ofGroup.accept(chosen);
            return groupRow(chosen.stats());
        });
    }

    /** It is no failure, since a queue that has been drained looks the same as a mistyped name. */
    private Overview noteIfUnused(WorkQueue<?> queue) {
        Overview overview = Overview.of(queue);
        if (overview.isUnused()) {
            note("Nothing is stored for queue \"" + queue.name()
                    + "\": no message, worker, schedule or pause. If that is a surprise, check the name and --prefix");
        }
        return overview;
    }

    /** A stack has no place in a table, so in text it follows. */
    private void printMessages(WorkQueue<String> queue, Page<QueuedMessage<String>> page, boolean withStacks) {
        boolean needsWorkers =
                page.items().stream().anyMatch(message -> message.worker().isPresent());
        Map<String, String> processes = needsWorkers
                ? QueueRows.allWorkers(queue).stream().collect(toMap(WorkerStatus::id, WorkerStatus::process))
                : Map.of();
        printPage(page.map(message -> {
            Map<String, Object> row = messageRow(message, processes);
            if (json && message.state() == QueuedMessage.State.DEAD) {
                row.put("stack", message.lastStackTrace().orElse(""));
            }
            return row;
        }));
        if (withStacks && !json) {
            page.items().forEach(this::printStack);
        }
    }

    private void printStack(QueuedMessage<String> message) {
        message.lastStackTrace().ifPresent(stack -> {
            PrintWriter out = spec.commandLine().getOut();
            out.println();
            out.println(Output.escape(message.id()) + ":");
            stack.lines().forEach(line -> out.println("  " + Output.escape(line.replace("\t", "    "))));
            out.flush();
        });
    }

    private void printRow(String name, Function<WorkQueue<String>, Map<String, Object>> job) {
        print(session -> Stream.of(job.apply(queue(session, name))));
    }

    private void with(String name, Consumer<WorkQueue<String>> job) {
        try (Session session = connect(DataLoss.ON_EVICTION)) {
            job.accept(queue(session, name));
        }
    }

    private static Refusal hasNo(String queue, String kind, String name) {
        return new Refusal("Queue \"" + queue + "\" has no " + kind + " \"" + name + "\"");
    }

    private static WorkQueue<String> queue(Session session, String name) {
        return session.baton.queue(name, PayloadCodec.utf8());
    }
}
