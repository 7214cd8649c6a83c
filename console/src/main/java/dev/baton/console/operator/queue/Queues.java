package dev.baton.console.operator.queue;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.baton.BatonException;
import dev.baton.Page;
import dev.baton.UnavailableException;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Operator;
import dev.baton.console.operator.Survey;
import dev.baton.core.async.Blocking;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.queue.ListedState;
import dev.baton.queue.QueuedMessage;
import dev.baton.spi.ServerErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** All queues, as an operator sees them. */
public final class Queues {
    private static final int MOST_SURVEYED = 200;
    private static final int ASKED_TOGETHER = 25;
    private static final int FIRST_IN_FLIGHT = 100;

    private final Operator operator;

    /**
     * What some queues have answered.
     *
     * @param unreadable a concern for each that could not, because another program has written to its keys
     */
    public record Summaries(List<QueueSummary> read, List<Concern> unreadable) {}

    public Queues(Operator operator) {
        this.operator = operator;
    }

    /** It makes no call. */
    public QueueOperations named(String name) {
        return new QueueOperations(operator.baton().queue(name, Payload.CODEC));
    }

    public Summaries summaries(List<String> names) {
        Summaries summaries = new Summaries(new ArrayList<>(), new ArrayList<>());
        for (List<String> some : Lists.partition(names, ASKED_TOGETHER)) {
            List<Supplier<QueueSummary>> answers =
                    some.stream().map(name -> named(name).startSummary()).toList();
            for (int i = 0; i < some.size(); i++) {
                try {
                    summaries.read.add(answers.get(i).get());
                } catch (UnavailableException e) {
                    if (!isForeignValue(e)) {
                        throw e;
                    }
                    summaries.unreadable.add(new Concern(
                            Concern.Severity.CRITICAL,
                            ObjectKind.QUEUE,
                            some.get(i),
                            QueueConcerns.UNREADABLE,
                            String.valueOf(e.getMessage())));
                }
            }
        }
        return summaries;
    }

    private static boolean isForeignValue(UnavailableException failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> cause instanceof ServerErrorException
                        && String.valueOf(cause.getMessage()).contains("WRONGTYPE"));
    }

    /** Pauses or resumes queues, after checking all their names. */
    public void setPaused(List<String> names, boolean isPaused) {
        List<Runnable> changes = names.stream()
                .map(name -> named(name).handle())
                .<Runnable>map(queue -> isPaused ? queue::pause : queue::resume)
                .toList();
        runAll(changes);
    }

    /** Pauses or resumes groups of a queue, after checking all their names. */
    public void setGroupsPaused(String queue, List<String> groups, boolean isPaused) {
        runAll(groups.stream()
                .map(named(queue).handle()::group)
                .<Runnable>map(group -> isPaused ? group::pause : group::resume)
                .toList());
    }

    private static void runAll(List<Runnable> changes) {
        for (int i = 0; i < changes.size(); i++) {
            try {
                changes.get(i).run();
            } catch (BatonException e) {
                throw Messages.after(i, e);
            }
        }
    }

    /** Looks at the first queues, for the overview. It is not complete if any queue, group or message in flight is left out. */
    public Survey survey() {
        return survey(QueueConcerns.USUAL);
    }

    /** As {@link #survey()}, with other thresholds. */
    public Survey survey(QueueConcerns judge) {
        Listing<String> names = operator.catalog().names(ObjectKind.QUEUE, ListingQuery.first(MOST_SURVEYED));
        TimeLimit limit = new TimeLimit(TimeLimit.FOR_A_PAGE);
        Summaries summaries = summaries(names.items());
        List<Concern> concerns = new ArrayList<>(summaries.unreadable);
        boolean isComplete = names.isComplete() && names.next().isEmpty();
        for (List<QueueSummary> some : Lists.partition(summaries.read, ASKED_TOGETHER)) {
            List<Supplier<Messages.Running>> answers =
                    some.stream().map(queue -> startRunning(queue, limit)).toList();
            for (int i = 0; i < some.size(); i++) {
                Messages.Running running = answers.get(i).get();
                concerns.addAll(judge.of(some.get(i), running));
                isComplete &= running.isComplete() && !some.get(i).hasMoreGroups();
            }
        }
        List<Survey.Figure> figures = List.of(
                new Survey.Figure("Queues", names.total().orElse(names.items().size())),
                total("Ready", summaries, queue -> queue.stats().ready()),
                total("In flight", summaries, queue -> queue.stats().inFlight()),
                total("Dead letters", summaries, queue -> queue.stats().dead()));
        return new Survey(figures, concerns, isComplete);
    }

    private Supplier<Messages.Running> startRunning(QueueSummary summary, TimeLimit limit) {
        if (summary.stats().inFlight() == 0) {
            return () -> Messages.Running.NONE;
        }
        QueueOperations queue = named(summary.name());
        CompletableFuture<Page<QueuedMessage<Payload>>> first =
                queue.handle().async().list(ListedState.IN_FLIGHT, FIRST_IN_FLIGHT);
        return () -> queue.messages().running(Blocking.join(first), 1, limit);
    }

    private static Survey.Figure total(String label, Summaries summaries, ToLongFunction<QueueSummary> count) {
        return new Survey.Figure(label, summaries.read.stream().mapToLong(count).sum());
    }
}
