package dev.baton.core.limit;

import static java.util.Objects.requireNonNull;

import dev.baton.OutagePolicy;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Futures;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.common.OutageCauses;
import dev.baton.core.store.LimiterStore.Demand;
import dev.baton.core.store.LimiterStore.Ruling;
import dev.baton.core.store.StoredReservation;
import dev.baton.internal.AnswersDirectly;
import dev.baton.internal.Checks;
import dev.baton.internal.RenamesSubjects;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A limiter's handle. It checks the arguments, and leaves each request to its {@link Decider}. */
final class LimiterHandle implements RateLimiter, RenamesSubjects, AnswersDirectly {
    private static final Duration DEFAULT_RESERVATION_LIFETIME = Duration.ofHours(1);

    private final Limiters limiters;
    private final UsageMoves usage;
    private final Decider decider;
    private final Duration reservationLifetime;
    private final Operations direct;

    LimiterHandle(Limiters limiters, UsageMoves usage) {
        this(new Decider(limiters, usage, OutagePolicy.THROW, null, null), DEFAULT_RESERVATION_LIFETIME);
    }

    private LimiterHandle(Decider decider, Duration reservationLifetime) {
        this.decider = decider;
        this.reservationLifetime = reservationLifetime;
        limiters = decider.limiters();
        usage = decider.usage();
        direct = new Operations(limiters.callbacks.direct());
    }

    @Override
    public String name() {
        return usage.limits().limiter().name();
    }

    @Override
    public Decision tryAcquire(String subject, Cost cost) {
        CompletableFuture<Decision> answer = direct.tryAcquire(subject, cost);
        return !answer.isDone() && decider.fetchesAhead(subject)
                ? Blocking.joinImminent(answer)
                : Blocking.join(answer);
    }

    @Override
    public Decision tryAcquireWithin(String subject, Cost cost, Duration wait) {
        return Blocking.await(this, () -> direct.tryAcquireWithin(subject, cost, wait));
    }

    @Override
    public Reservation reserve(String subject, Cost estimate) {
        return Blocking.join(direct.reserve(subject, estimate));
    }

    @Override
    public Reservation reserveWithin(String subject, Cost estimate, Duration wait) {
        return Blocking.await(this, () -> direct.reserveWithin(subject, estimate, wait));
    }

    @Override
    public Decision peek(String subject) {
        return Blocking.join(direct.peek(subject));
    }

    @Override
    public CompletableFuture<Reservation> reserveForWorker(String subject, long permits) {
        Cost cost = Cost.of(permits);
        beginRequest(subject, cost);
        // A worker settles as soon as it has claimed, which takes one call timeout at most.
        Demand demand = new Demand(cost, limiters.timing.callTimeout().multipliedBy(3));
        CompletableFuture<Ruling> asked = decider.reserve(subject, demand)
                .exceptionallyCompose(failure -> OutageCauses.isFullMemory(failure)
                        ? usage.store().requestWhenFull(subject, demand)
                        : CompletableFuture.failedFuture(failure));
        return reservation(subject, cost, asked);
    }

    @Override
    public CompletableFuture<?> settleDirectly(Reservation reservation, long used) {
        return ((ReservationHandle) reservation).settleUnlessExact(Cost.of(used));
    }

    @Override
    public void blockFor(String subject, Duration duration) {
        Blocking.join(direct.blockFor(subject, duration));
    }

    @Override
    public void reset(String subject) {
        Blocking.join(direct.reset(subject));
    }

    @Override
    public RateLimiter withOutagePolicy(OutagePolicy policy) {
        return new LimiterHandle(decider.with(requireNonNull(policy, "policy")), reservationLifetime);
    }

    @Override
    public RateLimiter withReservationLifetime(Duration lifetime) {
        return new LimiterHandle(decider, Checks.period("lifetime", lifetime));
    }

    @Override
    public RateLimiter withLocalDenials(Duration atMost) {
        LocalDenials denials =
                new LocalDenials(usage.limits(), limiters.timing.timers(), Checks.period("atMost", atMost));
        return new LimiterHandle(decider.with(denials), reservationLifetime);
    }

    @Override
    public RateLimiter withPrefetch(long permits, Duration atMost) {
        Limit tooSmall = Costs.neverAllowing(usage.limits(), Cost.of(Checks.count("permits", permits, Long.MAX_VALUE)));
        if (tooSmall != null) {
            throw new IllegalArgumentException(
                    permits + " permits can never be prefetched from " + this + ", which has a limit of " + tooSmall);
        }
        Prefetch prefetch = new Prefetch(limiters, usage, permits, Checks.period("atMost", atMost));
        return new LimiterHandle(decider.with(prefetch), reservationLifetime);
    }

    @Override
    public Async async() {
        return new Operations(limiters.callbacks.onExecutor());
    }

    @Override
    public boolean carryOver(String prefix, Function<String, String> newName) {
        return new SubjectRenaming(usage.store(), newName).run(prefix);
    }

    @Override
    public String toString() {
        return usage.limits().limiter().toString();
    }

    private void beginRequest(String subject, Cost cost) {
        Checks.name("subject", subject);
        Costs.checkRequest(usage.limits(), requireNonNull(cost, "cost"));
        usage.definition().noteUse();
    }

    private CompletableFuture<Decision> reported(CompletableFuture<Decision> decision) {
        if (limiters.events.hasListener()) {
            decision.thenAccept(this::report);
        }
        return decision;
    }

    private void report(Decision decision) {
        limiters.events.tell(listener -> listener.onDecision(name(), decision));
    }

    private CompletableFuture<Reservation> reservation(String subject, Cost estimate, CompletableFuture<Ruling> asked) {
        return Futures.map(asked, ruling -> {
            report(ruling.decision());
            StoredReservation stored =
                    new StoredReservation(usage.limits(), subject, estimate, ruling.decision(), ruling.record());
            return new ReservationHandle(limiters, usage, stored, () -> decider.forgetDenial(subject));
        });
    }

    private final class Operations implements Async {
        private final ReturnKind returns;

        Operations(ReturnKind returns) {
            this.returns = returns;
        }

        @Override
        public CompletableFuture<Decision> tryAcquire(String subject, Cost cost) {
            beginRequest(subject, cost);
            return returns.give(reported(decider.acquire(subject, cost)));
        }

        @Override
        public CompletableFuture<Decision> tryAcquireWithin(String subject, Cost cost, Duration wait) {
            beginRequest(subject, cost);
            CompletableFuture<Ruling> asked = decider.await(subject, Demand.of(cost), Checks.delay("wait", wait));
            return returns.give(reported(Futures.map(asked, Ruling::decision)));
        }

        @Override
        public CompletableFuture<Reservation> reserve(String subject, Cost estimate) {
            beginRequest(subject, estimate);
            Demand demand = new Demand(estimate, reservationLifetime);
            return returns.give(reservation(subject, estimate, decider.reserve(subject, demand)));
        }

        @Override
        public CompletableFuture<Reservation> reserveWithin(String subject, Cost estimate, Duration wait) {
            beginRequest(subject, estimate);
            Demand demand = new Demand(estimate, reservationLifetime);
            return returns.give(
                    reservation(subject, estimate, decider.await(subject, demand, Checks.delay("wait", wait))));
        }

        @Override
        public CompletableFuture<Decision> peek(String subject) {
            return returns.give(decider.peek(Checks.name("subject", subject)));
        }

        @Override
        public CompletableFuture<@Nullable Void> blockFor(String subject, Duration duration) {
            return returns.done(decider.block(Checks.name("subject", subject), Checks.delay("duration", duration)));
        }

        @Override
        public CompletableFuture<@Nullable Void> reset(String subject) {
            return returns.done(decider.reset(Checks.name("subject", subject)));
        }
    }
}
