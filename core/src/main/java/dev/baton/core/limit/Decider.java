package dev.baton.core.limit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.OutagePolicy;
import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.common.OutageCauses;
import dev.baton.core.store.LimiterStore.Demand;
import dev.baton.core.store.LimiterStore.Ruling;
import dev.baton.core.wait.Wait;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds who answers a handle's request: a remembered denial, prefetched permits, the server, or in an outage the policy.
 * For a request that can never pass, the server only says where the limits stand.
 */
record Decider(
        Limiters limiters,
        UsageMoves usage,
        OutagePolicy policy,
        @Nullable LocalDenials denials,
        @Nullable Prefetch prefetch) {
    private static final Cost ONE = Cost.of(1);
    private static final Duration DENIAL_IN_OUTAGE = Duration.ofSeconds(1);

    Decider with(OutagePolicy other) {
        return new Decider(limiters, usage, other, denials, prefetch);
    }

    Decider with(LocalDenials other) {
        return new Decider(limiters, usage, policy, other, prefetch);
    }

    Decider with(Prefetch other) {
        return new Decider(limiters, usage, policy, denials, other);
    }

    CompletableFuture<Decision> acquire(String subject, Cost cost) {
        return decide(subject, cost, () -> charge(subject, cost), decision -> decision, decision -> decision);
    }

    CompletableFuture<Ruling> reserve(String subject, Demand demand) {
        return decide(subject, demand.cost(), () -> usage.request(subject, demand), Ruling::of, Ruling::decision);
    }

    CompletableFuture<Ruling> await(String subject, Demand demand, Duration wait) {
        Limit tooSmall = Costs.neverAllowing(usage.limits(), demand.cost());
        if (tooSmall != null) {
            return Futures.map(never(subject, tooSmall), Ruling::of);
        }
        long waitEnds = limiters.timing.now() + wait.toNanos();
        return Futures.until(() -> Futures.then(
                underPolicy(limiters.lines.await(usage, subject, demand, waitEnds), Ruling::of),
                ruling -> pauseIfDeniedByPolicy(ruling, waitEnds)));
    }

    CompletableFuture<Decision> peek(String subject) {
        Limit zero = Costs.neverAllowing(usage.limits(), ONE);
        return zero == null ? underPolicy(usage.peek(subject), decision -> decision) : never(subject, zero);
    }

    CompletableFuture<?> block(String subject, Duration duration) {
        if (duration.isZero()) {
            return completedFuture(true);
        }
        dropPrefetched(subject);
        return Futures.map(
                usage.changeBothPlaces((place, deadline) -> place.block(subject, duration, deadline)), blocked -> {
                    // Another thread may have been answered just ahead of the block.
                    dropPrefetched(subject);
                    forgetDenial(subject);
                    return true;
                });
    }

    CompletableFuture<?> reset(String subject) {
        dropPrefetched(subject);
        return Futures.map(usage.changeBothPlaces((place, deadline) -> place.reset(subject, deadline)), done -> {
            forgetDenial(subject);
            limiters.lines.askAgain(usage.limits(), subject);
            return true;
        });
    }

    /** Returns whether a subject is so busy that its permits are asked for before it needs them. */
    boolean fetchesAhead(String subject) {
        return prefetch != null && prefetch.hasSpare(subject);
    }

    void forgetDenial(String subject) {
        if (denials != null) {
            denials.forget(subject);
        }
    }

    private void dropPrefetched(String subject) {
        limiters.supplies.drop(usage.limits().limiter(), subject);
    }

    /** Answers a request that does not wait. An answer of type {@code T} can be made from a decision, and has one. */
    private <T> CompletableFuture<T> decide(
            String subject,
            Cost cost,
            Supplier<CompletableFuture<T>> ask,
            Function<Decision, T> fromDecision,
            Function<T, Decision> toDecision) {
        Limit tooSmall = Costs.neverAllowing(usage.limits(), cost);
        Decision repeated = denials == null || limiters.lifecycle.isClosing() ? null : denials.find(subject, cost);
        if (repeated != null) {
            return completedFuture(
                    fromDecision.apply(tooSmall == null ? repeated : Decision.never(repeated.limits(), tooSmall)));
        }
        long askedAt = denials == null ? 0 : limiters.timing.now();
        CompletableFuture<T> answer = tooSmall == null
                ? underPolicy(ask.get(), fromDecision)
                : Futures.map(never(subject, tooSmall), fromDecision);
        return denials == null
                ? answer
                : Futures.map(answer, given -> {
                    denials.note(subject, cost, toDecision.apply(given), askedAt);
                    return given;
                });
    }

    private CompletableFuture<Decision> charge(String subject, Cost cost) {
        if (!cost.units().isEmpty()) {
            return Futures.map(usage.request(subject, Demand.of(cost)), Ruling::decision);
        }
        long permits = cost.amountFor(usage.limits().limits().get(0));
        return prefetch == null ? usage.acquire(subject, permits, Deadline.NONE) : prefetch.acquire(subject, permits);
    }

    /** It is a denial under the policy {@code ALLOW} too. */
    private CompletableFuture<Decision> never(String subject, Limit tooSmall) {
        return Futures.map(
                underPolicy(usage.peek(subject), decision -> decision),
                seen -> Decision.never(seen.limits(), tooSmall));
    }

    private <T> CompletableFuture<T> underPolicy(CompletableFuture<T> call, Function<Decision, T> fromDecision) {
        if (policy == OutagePolicy.THROW) {
            return call;
        }
        return Futures.recover(
                call,
                failure -> Optional.of(
                                policy == OutagePolicy.ALLOW
                                        ? Decision.allow(List.of())
                                        : Decision.deny(List.of(), null, DENIAL_IN_OUTAGE))
                        .filter(any -> OutageCauses.isOutage(failure))
                        .map(fromDecision));
    }

    /** Gives the ruling if it is the last, and otherwise nothing once it is time to see whether the outage is over. */
    private CompletableFuture<Optional<Ruling>> pauseIfDeniedByPolicy(Ruling ruling, long waitEnds) {
        Decision decision = ruling.decision();
        long again = limiters.timing.now() + decision.retryAfter().toNanos();
        if (decision.allowed() || decision.isBacked() || again > waitEnds) {
            return completedFuture(Optional.of(ruling));
        }
        Wait<Optional<Ruling>> pause = new Wait<>();
        if (limiters.waits.admit(usage.limits().limiter(), pause)) {
            Futures.when(pause, limiters.timing.timers().at(again, () -> pause.complete(Optional.empty()))::cancel);
        }
        return pause;
    }
}
