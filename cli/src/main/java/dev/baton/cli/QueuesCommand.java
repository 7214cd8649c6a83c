package dev.baton.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.baton.cli.Output.row;
import static dev.baton.cli.QueueRows.groupRow;
import static dev.baton.cli.QueueRows.queueRow;

import com.google.common.base.Suppliers;
import dev.baton.DataLoss;
import dev.baton.Page;
import dev.baton.console.operator.Refusal;
import dev.baton.console.operator.queue.Causes;
import dev.baton.console.operator.queue.DeadLetterFilter;
import dev.baton.console.operator.queue.DeadLetters;
import dev.baton.console.operator.queue.Messages;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.operator.queue.QueueOperations;
import dev.baton.console.operator.queue.QueueSummary;
import dev.baton.console.operator.queue.Queues;
import dev.baton.console.operator.queue.Tally;
import dev.baton.console.operator.queue.TimeLimit;
import dev.baton.core.store.ObjectKind;
import dev.baton.internal.Checks;
import dev.baton.queue.ListedState;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Looks into queues, pauses them and their groups, and deals with their messages and dead letters. */
@Command(
        name = "queues",
        description = "Shows and controls queues: messages, dead letters, groups, schedules and workers.",
        footer = {
            "",
            "Examples:",
            "  baton queues running mail",
            "  baton queues causes mail",
            "  baton queues dead mail --stack --max 3",
            "  baton queues redrive mail --error ConnectException --yes",
            "  baton queues pause mail --group acme"
        })
final class QueuesCommand extends OperatorCommand {
    /** How long {@code causes} may take for its sample. */
    private static final Duration SAMPLING_TIME = Duration.ofSeconds(10);

    /** The option of a command that is for a whole queue, or for one of its groups. */
    static final class Group {
        @Option(names = "--group", paramLabel = "GROUP", description = "For this group of the queue.")
        @Nullable
        String name;
    }

    /** What to pause or resume. */
    static final class Targets {
        @Parameters(paramLabel = "NAME", arity = "1..*")
        List<String> queues = new ArrayList<>();

        @Option(
                names = "--group",
                paramLabel = "GROUP",
                description = "For this group of the queue. It may be repeated.")
        List<String> groups = new ArrayList<>();
    }

    /** A queue, and some of its messages. */
    static final class Chosen {
        @Parameters(paramLabel = "NAME", index = "0")
        String queue = "";

        @Parameters(paramLabel = "ID", index = "1..*", arity = "0..*")
        List<String> ids = new ArrayList<>();

        /** Names the messages for a question, or else says what is meant without ids. */
        String describe(String otherwise) {
            String some = ids.size() == 1 ? "\"" + ids.get(0) + "\"" : ids.size() + " messages";
            return (ids.isEmpty() ? otherwise : some) + " of queue \"" + queue + "\"";
        }
    }

    @Command(description = "Lists the queues with their counts.")
    void list() {
        try (Session session = connect(DataLoss.ON_EVICTION)) {
            Queues.Summaries all = session.operator
                    .queues()
                    .summaries(session.operator.catalog().names(ObjectKind.QUEUE));
            print(all.read().stream().map(QueueRows::queueRow).toList());
            all.unreadable().forEach(queue -> note("Queue \"" + queue.name() + "\": " + queue.text()));
            if (!all.unreadable().isEmpty()) {
                throw new Refusal("Not every queue could be read");
            }
        }
    }

    @Command(description = "Shows a queue's counts and next tick, or a group's counts.")
    void show(@Parameters(paramLabel = "NAME") String name, @Mixin Group group) {
        printRow(name, queue -> {
            QueueSummary summary = noteIfUnused(queue);
            return group.name == null
                    ? queueRow(summary)
                    : groupRow(queue.handle().group(group.name).stats());
        });
    }

    @Command(description = "Shows how many attempts completed and failed, ten seconds to a row.")
    void throughput(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--last", paramLabel = "TIME", defaultValue = "2m", description = "Up to 1h. Default: 2m.")
                    Duration last) {
        with(
                name,
                queue -> print(queue.handle().throughput(last).stream()
                        .map(QueueRows::throughputRow)
                        .toList()));
    }

    @Command(description = "Lists the messages in a state.")
    void messages(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--state",
                            required = true,
                            paramLabel = "STATE",
                            description = "ready, delayed, retrying, in-flight or dead.")
                    String state,
            @Mixin Paging paging) {
        ListedState listed = Messages.stateNamed(state);
        with(
                name,
                queue -> printMessages(
                        queue,
                        paging.read(
                                max -> queue.handle().list(listed, max),
                                (cursor, max) -> queue.handle().list(listed, cursor, max)),
                        QueueRows::excerpt));
    }

    @Command(description = "Lists the messages that have been in flight longest, with their workers.")
    void running(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--max", paramLabel = "N", defaultValue = "20", description = "Up to 250. Default: 20.")
                    int max) {
        Checks.count("--max", max, Checks.MOST_ITEMS);
        with(
                name,
                queue -> printMessages(
                        queue,
                        Page.of(queue.messages().running(max, TimeLimit.NONE).longest(), Optional.empty()),
                        QueueRows::excerpt));
    }

    @Command(description = "Shows one message with its whole payload, and its stack if it is a dead letter.")
    void message(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ID") String id) {
        with(name, queue -> {
            QueuedMessage<Payload> found = queue.handle().find(id).orElseThrow(() -> queue.hasNo("message", id));
            printMessages(queue, Page.of(List.of(found), Optional.empty()), QueueRows::whole);
            printStack(found);
        });
    }

    @Command(description = "Groups the dead letters by cause, the most common first.")
    void causes(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--exact", description = "Read them all, however many there are.") boolean isExact) {
        with(name, queue -> {
            Causes causes = isExact
                    ? queue.deadLetters().exactCauses()
                    : queue.deadLetters().causes(SAMPLING_TIME);
            print(causes.shares().stream()
                    .map(share -> QueueRows.causeRow(share, causes))
                    .toList());
            if (!causes.isExact() && !json) {
                note("Estimated from " + causes.lookedAt() + " of " + causes.dead()
                        + ", so a rare cause may be missing. --exact reads them all");
            }
        });
    }

    @Command(description = "Lists dead letters, the oldest first.")
    void dead(
            @Parameters(paramLabel = "NAME") String name,
            @Mixin DeadLetterOptions options,
            @Mixin Paging paging,
            @Option(names = "--skip", paramLabel = "N", defaultValue = "0", description = "Leave out the first N.")
                    long skip,
            @Option(names = "--stack", description = "Print their stacks too. JSON always has them.") boolean stack) {
        DeadLetterFilter filter = options.filter();
        with(name, queue -> {
            Page<QueuedMessage<Payload>> page = paging.read(
                    max -> queue.handle().list(ListedState.DEAD, max),
                    (cursor, max) -> queue.handle().list(ListedState.DEAD, cursor, max),
                    filter,
                    skip);
            printMessages(queue, page, QueueRows::excerpt);
            if (stack) {
                page.items().forEach(this::printStack);
            }
        });
    }

    @Command(description = "Has dead letters delivered again: by id, those that fit a filter, or all.")
    void redrive(@Mixin Chosen chosen, @Mixin DeadLetterOptions options, @Mixin Consent consent) {
        DeadLetterFilter filter = filterUnlessIds(options, chosen);
        consent.require("Deliver " + chosen.describe(filter.describe()) + " again?");
        changeDead(chosen, filter, DeadLetters.Action.REDRIVE, "redriven");
    }

    @Command(description = "Removes dead letters for good: by id, those that fit a filter, or all.")
    void purge(@Mixin Chosen chosen, @Mixin DeadLetterOptions options, @Mixin Consent consent) {
        DeadLetterFilter filter = filterUnlessIds(options, chosen);
        consent.require("Remove " + chosen.describe(filter.describe()) + "?");
        changeDead(chosen, filter, DeadLetters.Action.PURGE, "purged");
    }

    @Command(name = "run-now", description = "Makes delayed or retrying messages due now.")
    void runNow(
            @Mixin Chosen chosen,
            @Option(names = "--retrying", description = "Take up to 10,000 that wait for a retry.")
                    boolean takesRetries,
            @Mixin Consent consent) {
        checkArgument(chosen.ids.isEmpty() == takesRetries, "Give either messages' ids or --retrying");
        consent.require("Run " + chosen.describe("the retries") + " now?");
        if (takesRetries) {
            printRow(chosen.queue, queue -> row("ready", queue.messages().runRetriesNow()));
        } else {
            changeEach(chosen, "ready", (messages, ids) -> messages.runNow(ids, Messages.ANY_TIME));
        }
    }

    @Command(description = "Removes messages that are not in flight: by id, or all that wait in a group.")
    void cancel(@Mixin Chosen chosen, @Mixin Group group, @Mixin Consent consent) {
        String groupName = group.name;
        checkArgument(chosen.ids.isEmpty() != (groupName == null), "Give either messages' ids or --group");
        consent.require("Remove " + chosen.describe("the messages that wait in group \"" + groupName + "\"") + "?");
        if (groupName != null) {
            printRow(
                    chosen.queue,
                    queue -> row("cancelled", queue.handle().group(groupName).cancel()));
        } else {
            changeEach(chosen, "cancelled", (messages, ids) -> messages.cancel(ids, Messages.ANY_TIME));
        }
    }

    @Command(description = "Stops the deliveries of queues, or of groups. What is in flight goes on.")
    void pause(@Mixin Targets targets) {
        setPaused(targets, true);
    }

    @Command(description = "Ends the pause of queues, or of groups.")
    void resume(@Mixin Targets targets) {
        setPaused(targets, false);
    }

    @Command(description = "Lists the groups that have messages or are paused, with their counts.")
    void groups(@Parameters(paramLabel = "NAME") String name, @Mixin Paging paging) {
        printPage(name, queue -> paging.read(queue::groups, queue::groups).map(QueueRows::groupRow));
    }

    @Command(description = "Lists the schedules, with their next and last tick.")
    void schedules(@Parameters(paramLabel = "NAME") String name, @Mixin Paging paging) {
        printPage(name, queue -> paging.read(queue::schedules, queue::schedules).map(QueueRows::scheduleRow));
    }

    @Command(description = "Stops a schedule on every instance, until one declares it again.")
    void unschedule(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SCHEDULE") String schedule,
            @Mixin Consent consent) {
        consent.require("Remove schedule \"" + schedule + "\" of queue \"" + name + "\"?");
        printRow(name, queue -> {
            queue.removeSchedule(schedule);
            return row("removed", schedule);
        });
    }

    @Command(description = "Lists the workers, with when each was last heard. A live one calls every 10 seconds.")
    void workers(@Parameters(paramLabel = "NAME") String name, @Mixin Paging paging) {
        printPage(name, queue -> paging.read(queue::workers, queue::workers).map(QueueRows::workerRow));
    }

    @Command(description = "Shows the progress and result of a message whose sender has asked for them.")
    void result(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--wait", paramLabel = "TIME", description = "Wait up to this long for it to end.")
                    @Nullable
                    Duration wait) {
        printRow(name, queue -> {
            MessageStatus status = queue.result(id, wait == null ? Duration.ZERO : wait);
            Map<String, Object> row = QueueRows.resultRow(id, status);
            row.put("result", "");
            status.result(Payload.CODEC)
                    .ifPresent(result -> row.putAll(
                            json ? QueueRows.contentFields("result", result) : row("result", QueueRows.whole(result))));
            return row;
        });
    }

    @Command(description = "Lists the batches that are sealed, and wait for their members.")
    void batches(@Parameters(paramLabel = "NAME") String name, @Mixin Paging paging) {
        printPage(
                name,
                queue -> paging.read(queue::sealedBatches, queue::sealedBatches).map(QueueRows::batchRow));
    }

    @Command(description = "Shows a batch's state and counts.")
    void batch(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "BATCH") String batch) {
        printRow(name, queue -> QueueRows.batchRow(queue.batch(batch)));
    }

    private static DeadLetterFilter filterUnlessIds(DeadLetterOptions options, Chosen chosen) {
        checkArgument(chosen.ids.isEmpty() || options.filter().choosesAll(), "Give ids or a filter, not both");
        return options.filter();
    }

    private void changeDead(Chosen chosen, DeadLetterFilter filter, DeadLetters.Action action, String column) {
        if (chosen.ids.isEmpty()) {
            printRow(chosen.queue, queue -> row(column, queue.deadLetters().change(action, filter)));
        } else {
            changeEach(chosen, column, (messages, ids) -> messages.changeDead(action, ids, Messages.ANY_TIME));
        }
    }

    /** Prints how many were changed, and then fails if any was not. */
    private void changeEach(Chosen chosen, String column, BiFunction<Messages, List<String>, Tally> change) {
        with(chosen.queue, queue -> {
            Tally tally = change.apply(queue.messages(), chosen.ids);
            if (tally.changed() > 0) {
                print(List.of(row(column, tally.changed())));
            }
            if (!tally.leftAlone().isEmpty()) {
                throw new Refusal("Left alone in queue \"" + chosen.queue + "\": " + tally.explanation());
            }
        });
    }

    /** Prints how the queues or the groups then stand. */
    private void setPaused(Targets targets, boolean isPaused) {
        checkArgument(targets.groups.isEmpty() || targets.queues.size() == 1, "With --group, give one queue");
        print(session -> {
            Queues queues = session.operator.queues();
            List<QueueOperations> named =
                    targets.queues.stream().map(queues::named).toList();
            named.forEach(this::noteIfUnused);
            if (targets.groups.isEmpty()) {
                queues.setPaused(targets.queues, isPaused);
                return named.stream().map(queue -> queueRow(queue.summary()));
            }
            queues.setGroupsPaused(targets.queues.get(0), targets.groups, isPaused);
            return targets.groups.stream()
                    .map(group -> groupRow(named.get(0).handle().group(group).stats()));
        });
    }

    /** It is no failure, since a queue that has been drained looks the same as a mistyped name. */
    private QueueSummary noteIfUnused(QueueOperations queue) {
        QueueSummary summary = queue.summary();
        if (summary.isUnused()) {
            note("Nothing is stored for queue \"" + queue.name()
                    + "\": no message, worker, schedule or pause. If that is a surprise, check the name and --prefix");
        }
        return summary;
    }

    private void printMessages(
            QueueOperations queue, Page<QueuedMessage<Payload>> page, Function<Payload, String> inTable) {
        Supplier<QueueSummary> summary = Suppliers.memoize(queue::summary);
        printPage(page.map(message -> {
            Map<String, Object> row =
                    QueueRows.messageRow(message, worker -> summary.get().worker(worker));
            row.putAll(
                    json
                            ? QueueRows.contentFields("payload", message.payload())
                            : row("payload", inTable.apply(message.payload())));
            if (json && message.state() == QueuedMessage.State.DEAD) {
                row.put("stack", message.lastStackTrace().orElse(""));
            }
            return row;
        }));
    }

    /** A stack has no place in a table, so in text it follows. */
    private void printStack(QueuedMessage<?> message) {
        message.lastStackTrace().filter(any -> !json).ifPresent(stack -> {
            PrintWriter out = spec.commandLine().getOut();
            out.println();
            out.println(Output.escape(message.id()) + ":");
            stack.lines().forEach(line -> out.println("  " + Output.escape(line.replace("\t", "    "))));
            out.flush();
        });
    }

    private void printPage(String name, Function<WorkQueue<Payload>, Page<Map<String, Object>>> read) {
        with(name, queue -> printPage(read.apply(queue.handle())));
    }

    private void printRow(String name, Function<QueueOperations, Map<String, Object>> job) {
        print(session -> Stream.of(job.apply(session.operator.queues().named(name))));
    }

    private void with(String name, Consumer<QueueOperations> job) {
        try (Session session = connect(DataLoss.ON_EVICTION)) {
            job.accept(session.operator.queues().named(name));
        }
    }
}
