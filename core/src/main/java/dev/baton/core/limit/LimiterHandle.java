package dev.baton.core.limit;

import static java.util.Objects.requireNonNull;

import dev.baton.OutagePolicy;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Events;
import dev.baton.core.common.OutageCauses;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.wait.Wait;
import dev.baton.core.wait.Waits;
import dev.baton.internal.AnswersDirectly;
import dev.baton.internal.Checks;
import dev.baton.internal.RenamesSubjects;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A limiter's handle. */
public final class LimiterHandle implements RateLimiter, RenamesSubjects, AnswersDirectly {
    private final LimiterStore store;
    private final Callbacks callbacks;
    private final Timing timing;
    private final Waits waits;
    private final Events events;
    private final Limit smallest;
    private final UsageMoves moves;
    private final OutagePolicy policy;
    private final Operations direct;

    public LimiterHandle(LimiterStore store, Callbacks callbacks, Timing timing, Waits waits, Events events) {
        this(store, callbacks, timing, waits, events, OutagePolicy.THROW);
    }

    private LimiterHandle(
            LimiterStore store, Callbacks callbacks, Timing timing, Waits waits, Events events, OutagePolicy policy) {
        this.store = store;
        this.callbacks = callbacks;
        this.timing = timing;
        this.waits = waits;
        this.events = events;
        this.policy = policy;
        smallest = Collections.min(store.limits().limits(), Comparator.comparingLong(Limit::capacity));
        moves = new UsageMoves(store, timing, waits);
        direct = new Operations(callbacks.direct());
    }

    @Override
    public String name() {
        return store.limits().limiter().name();
    }

    @Override
    public Decision tryAcquire(String subject, long permits) {
        return Blocking.join(direct.tryAcquire(subject, permits));
    }

    @Override
    public Decision tryAcquireWithin(String subject, long permits, Duration wait) {
        return Blocking.await(this, () -> direct.tryAcquireWithin(subject, permits, wait));
    }

    @Override
    public Decision peek(String subject) {
        return Blocking.join(direct.peek(subject));
    }

    @Override
    public CompletableFuture<Decision> acquireForWorker(String subject, long permits) {
        return direct.tryAcquire(subject, permits)
                .exceptionallyCompose(failure -> OutageCauses.isFullMemory(failure)
                        ? reported(store.acquireWhenFull(subject, permits))
                        : CompletableFuture.failedFuture(failure));
    }

    @Override
    public CompletableFuture<?> refundDirectly(String subject, long permits) {
        return direct.refund(subject, permits);
    }

    @Override
    public void refund(String subject, long permits) {
        Blocking.join(direct.refund(subject, permits));
    }

    @Override
    public void reset(String subject) {
        Blocking.join(direct.reset(subject));
    }

    @Override
    public RateLimiter withOutagePolicy(OutagePolicy given) {
        return new LimiterHandle(store, callbacks, timing, waits, events, requireNonNull(given, "policy"));
    }

    @Override
    public Async async() {
        return new Operations(callbacks.onExecutor());
    }

    @Override
    public boolean carryOver(String prefix, Function<String, String> newName) {
        return new SubjectRenaming(store, newName).run(prefix);
    }

    @Override
    public String toString() {
        return store.limits().limiter().toString();
    }

    /** Returns a number of permits that can be asked for. */
    private long checked(long permits) {
        if (permits > smallest.capacity()) {
            throw new IllegalArgumentException(
                    permits + " permits can never be granted by " + this + ", which has a limit of " + smallest);
        }
        return Checks.count("permits", permits, smallest.capacity());
    }

    /** With no permits it only looks. */
    private CompletableFuture<Decision> ask(String subject, long permits) {
        Checks.name("subject", subject);
        CompletableFuture<Decision> call = permits == 0 ? moves.peek(subject) : moves.acquire(subject, permits);
        return policy == OutagePolicy.THROW
                ? call
                : Futures.recover(
                        call,
                        failure -> Optional.of(
                                        policy == OutagePolicy.ALLOW
                                                ? Decision.allow(List.of())
                                                : Decision.deny(List.of(), null, Duration.ofSeconds(1)))
                                .filter(any -> OutageCauses.isOutage(failure)));
    }

    private CompletableFuture<Decision> reported(CompletableFuture<Decision> decision) {
        if (events.hasListener()) {
            decision.thenAccept(made -> events.tell(listener -> listener.onDecision(name(), made)));
        }
        return decision;
    }

    /** Gives the decision if it is the last, and otherwise nothing once it is time to ask again. */
    private CompletableFuture<Optional<Decision>> askOrPause(String subject, long permits, long waitEnds) {
        Wait<Optional<Decision>> step = new Wait<>();
        CompletableFuture<Decision> asked = ask(subject, permits);
        Futures.when(step, () -> asked.cancel(false));
        Futures.when(
                asked,
                decision -> {
                    long again = timing.now() + decision.retryAfter().toNanos();
                    if (decision.allowed() || again > waitEnds) {
                        step.complete(Optional.of(decision));
                    } else if (waits.admit(this, step)) {
                        Futures.when(step, timing.timers().at(again, () -> step.complete(Optional.empty()))::cancel);
                    }
                },
                step::completeExceptionally);
        return step;
    }

    private final class Operations implements Async {
        private final ReturnKind returns;

        Operations(ReturnKind returns) {
            this.returns = returns;
        }

        @Override
        public CompletableFuture<Decision> tryAcquire(String subject, long permits) {
            return returns.give(reported(ask(subject, checked(permits))));
        }

        @Override
        public CompletableFuture<Decision> tryAcquireWithin(String subject, long permits, Duration wait) {
            checked(permits);
            long waitEnds = timing.now() + Checks.delay("wait", wait).toNanos();
            return returns.give(reported(Futures.until(() -> askOrPause(subject, permits, waitEnds))));
        }

        @Override
        public CompletableFuture<Decision> peek(String subject) {
            return returns.give(ask(subject, 0));
        }

        @Override
        public CompletableFuture<@Nullable Void> refund(String subject, long permits) {
            Checks.name("subject", subject);
            Checks.count("permits", permits, Long.MAX_VALUE);
            return returns.done(moves.changeBothPlaces((place, deadline) -> place.refund(subject, permits, deadline)));
        }

        @Override
        public CompletableFuture<@Nullable Void> reset(String subject) {
            Checks.name("subject", subject);
            return returns.done(moves.changeBothPlaces((place, deadline) -> place.reset(subject, deadline)));
        }
    }
}
