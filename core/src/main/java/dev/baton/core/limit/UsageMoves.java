package dev.baton.core.limit;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.async.TimeBudget;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.store.UsagePlace;
import dev.baton.core.wait.Wait;
import dev.baton.core.wait.Waits;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a subject's usage when its limiter gains its first shared limit or loses its last, which changes its {@link
 * UsagePlace}. A call that finds the usage counted in the other place moves it, and asks again. All the calls of one
 * operation share one call timeout.
 */
final class UsageMoves {
    /** The longest pause between two moves is two to this power, in milliseconds. */
    private static final int MOST_DOUBLINGS = 8;

    private static final String MOVING =
            "moving the subject's usage, which clients with other limits keep in another place";

    private final LimiterStore here;
    private final DefinitionPublisher.Definition definition;
    private final LimitSet limits;
    private final Timing timing;
    private final Waits waits;

    /** A question to this place, which may have to be asked again. */
    private interface Question<T> {
        CompletableFuture<LimiterStore.Answer<T>> ask(Deadline deadline);
    }

    UsageMoves(LimiterStore here, DefinitionPublisher.Definition definition, Timing timing, Waits waits) {
        this.here = here;
        this.definition = definition;
        this.timing = timing;
        this.waits = waits;
        limits = here.limits();
    }

    LimiterStore store() {
        return here;
    }

    DefinitionPublisher.Definition definition() {
        return definition;
    }

    LimitSet limits() {
        return limits;
    }

    CompletableFuture<Decision> acquire(String subject, long permits, Deadline latest) {
        return ask(subject, deadline -> here.acquire(subject, permits, deadline), latest);
    }

    CompletableFuture<LimiterStore.Ruling> request(String subject, LimiterStore.Demand demand) {
        return ask(subject, deadline -> here.request(subject, demand, deadline), Deadline.NONE);
    }

    CompletableFuture<List<LimiterStore.Ruling>> waitInLine(
            String subject, String lineId, List<LimiterStore.Waiting> waiters, Deadline latest) {
        definition.noteUse();
        return ask(subject, deadline -> here.waitInLine(subject, lineId, waiters, deadline), latest);
    }

    CompletableFuture<Boolean> settle(String subject, String record, Cost actual) {
        definition.noteSettlement(actual);
        return ask(subject, deadline -> here.settle(subject, record, actual, deadline), Deadline.NONE);
    }

    private <T> CompletableFuture<T> ask(String subject, Question<T> question, Deadline latest) {
        return limits.carried().isEmpty()
                ? resultOf(question.ask(latest))
                : Futures.until(new Asking<>(subject, question, newBudget(), latest)::next);
    }

    /** Moves only usage that exists, so that a look at a new subject stores nothing. */
    CompletableFuture<Decision> peek(String subject) {
        return limits.carried().isEmpty()
                ? resultOf(here.peek(subject, Deadline.NONE))
                : Futures.until(new Peeking(subject)::next);
    }

    /**
     * Makes a change here, and then in the other place. Clients with other limits may ask there, and the copy of the usage
     * that is there would otherwise come back with the next move.
     */
    CompletableFuture<?> changeBothPlaces(BiFunction<LimiterStore, Deadline, CompletableFuture<Boolean>> change) {
        TimeBudget budget = newBudget();
        List<Limit> own =
                limits.limits().stream().filter(limit -> !limit.isShared()).toList();
        CompletableFuture<Boolean> first = change.apply(here, Deadline.NONE);
        CompletableFuture<?> both = first.thenCompose(
                done -> PartialWrites.all(List.of(first, change.apply(there(own), budget.deadline()))));
        Futures.when(both, () -> first.cancel(false));
        return both;
    }

    /** A move that fails has charged nothing, whatever became of the move itself. */
    private CompletableFuture<List<Boolean>> moveHere(
            String subject, List<LimiterStore.Turn> turns, Deadline deadline) {
        return Futures.recover(
                Futures.all(turns.stream()
                        .map(turn -> moveHere(subject, turn, deadline))
                        .toList()),
                failure -> {
                    if (failure instanceof OutcomeUnknownException) {
                        throw new UnavailableException(
                                didNotHappen("it needs the subject's earlier usage, and " + failure.getMessage()),
                                failure.getCause());
                    }
                    return Optional.empty();
                });
    }

    /**
     * The old place points here for twice as long as usage is remembered, and this place keeps its turn for longer than
     * the old one keeps its usage. So that stale usage is never moved here a second time.
     */
    private CompletableFuture<Boolean> moveHere(String subject, LimiterStore.Turn turn, Deadline deadline) {
        List<Limit> one = List.of(turn.limit());
        long memory = LimitSet.memoryMillis(turn.limit());
        return there(one)
                .handOver(subject, turn.number(), 2 * memory, deadline)
                .thenCompose(
                        given -> here.with(limits.only(one, limits.place())).takeOver(subject, given, memory, deadline))
                .thenApply(taken -> true);
    }

    private LimiterStore there(List<Limit> some) {
        return here.with(limits.only(some, limits.place().other()));
    }

    private TimeBudget newBudget() {
        return new TimeBudget(timing, limits.limiter());
    }

    private String didNotHappen(String reason) {
        return "A call on " + limits.limiter() + " did not happen: " + reason;
    }

    private static <T> CompletableFuture<T> resultOf(CompletableFuture<LimiterStore.Answer<T>> call) {
        return Futures.map(call, answer -> requireNonNull(answer.result()));
    }

    /** Looks here, then in the other place if it is that one's turn, and then here again. */
    private final class Peeking {
        private final String subject;
        private final TimeBudget budget = newBudget();
        private Supplier<CompletableFuture<Optional<Decision>>> step = this::lookHere;

        Peeking(String subject) {
            this.subject = subject;
        }

        CompletableFuture<Optional<Decision>> next() {
            return step.get();
        }

        private CompletableFuture<Optional<Decision>> lookHere() {
            step = this::lookThere;
            return Futures.map(here.peek(subject, Deadline.NONE), answer -> Optional.ofNullable(answer.result()));
        }

        private CompletableFuture<Optional<Decision>> lookThere() {
            return Futures.map(
                    budget.explainIfCutShort(there(limits.carried()).peek(subject, budget.deadline()), () -> MOVING),
                    answer -> {
                        LimiterStore last = isUnused(answer.result()) ? here.with(limits.ignoringTurns()) : here;
                        Asking<Decision> again = new Asking<>(
                                subject, deadline -> last.peek(subject, deadline), budget, budget.deadline());
                        again.isDelayed = true;
                        step = again::next;
                        return Optional.empty();
                    });
        }

        private static boolean isUnused(@Nullable Decision decision) {
            return decision != null
                    && decision.limits().stream()
                            .allMatch(status ->
                                    status.remaining() == status.limit().capacity());
        }
    }

    /** One caller's questions, with a move between each two. */
    private final class Asking<T> {
        private final String subject;
        private final Question<T> question;
        private final TimeBudget budget;
        private Deadline deadline;
        private @Nullable List<LimiterStore.Turn> toMove;
        private int moves;

        /** Whether some of the time has gone on the other place. */
        private boolean isDelayed;

        Asking(String subject, Question<T> question, TimeBudget budget, Deadline firstDeadline) {
            this.subject = subject;
            this.question = question;
            this.budget = budget;
            deadline = firstDeadline;
        }

        CompletableFuture<Optional<T>> next() {
            CompletableFuture<Optional<T>> step = askOrMove();
            return isDelayed ? budget.explainIfCutShort(step, () -> MOVING) : step;
        }

        private CompletableFuture<Optional<T>> askOrMove() {
            List<LimiterStore.Turn> turns = toMove;
            if (turns == null) {
                return Futures.map(question.ask(deadline), answer -> {
                    toMove = answer.elsewhere();
                    return Optional.ofNullable(answer.result());
                });
            }
            toMove = null;
            isDelayed = true;
            deadline = new Deadline(Math.min(deadline.nanos(), budget.deadline().nanos()));
            return pause().thenCompose(over -> moveHere(subject, turns, deadline))
                    .thenApply(moved -> Optional.empty());
        }

        /** Clients with and without a shared limit would otherwise take a busy subject from each other for ever. */
        private CompletableFuture<Boolean> pause() {
            if (moves++ == 0) {
                return completedFuture(true);
            }
            long left = budget.leftForRepeats();
            if (left == 0) {
                throw budget.timedOut(MOVING);
            }
            Wait<Boolean> over = new Wait<>();
            if (waits.admit(limits.limiter(), over)) {
                long nanos =
                        timing.randomBelow(Math.min(left, MILLISECONDS.toNanos(1L << Math.min(moves, MOST_DOUBLINGS))));
                Futures.when(over, timing.realTime().after(nanos, () -> over.complete(true))::cancel);
            }
            return over;
        }
    }
}
