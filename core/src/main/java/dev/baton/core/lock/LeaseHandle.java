package dev.baton.core.lock;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import dev.baton.OutcomeUnknownException;
import dev.baton.Registration;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.async.Timers;
import dev.baton.core.common.Tracing;
import dev.baton.internal.Checks;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The application's lease: one grant, or one for each name of a multi-lock, or none if an outage policy gave it. No
 * grant refers to it strongly, so that one which is dropped unreleased can be noticed.
 */
final class LeaseHandle implements Lease {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseHandle.class);

    final List<HeldLease> parts;
    final LockContext context;
    private final String name;
    private final CompletableFuture<LeaseState.Phase> ended;

    /** The leases that this one was split from or joined of. It keeps them from being collected. */
    @SuppressWarnings("UnusedVariable")
    private final List<LeaseHandle> sources;

    /** It is set before the lease is given to the application. */
    private Tracing.Span holdSpan;

    LeaseHandle(LockContext context, String name, List<HeldLease> parts, @Nullable Throwable acquiredAt) {
        this(context, name, parts, List.of());
        parts.forEach(part -> part.ownedBy(this, acquiredAt));
        if (parts.size() > 1) {
            ended.thenAccept(phase -> {
                if (phase == LeaseState.Phase.LOST) {
                    parts.forEach(HeldLease::lose);
                }
            });
        }
    }

    private LeaseHandle(LockContext context, String name, List<HeldLease> parts, List<LeaseHandle> sources) {
        this.context = context;
        this.name = name;
        this.parts = parts;
        this.sources = sources;
        holdSpan = sources.isEmpty() ? context.events.tracing().none : sources.get(0).holdSpan;
        ended = parts.size() == 1 ? parts.get(0).ended : firstEnd(parts);
    }

    /** Returns one lease for the grants of several. They stay apart in that the loss of one does not end the others. */
    static LeaseHandle joining(String name, List<LeaseHandle> leases) {
        LeaseHandle first = leases.get(0);
        if (leases.size() == 1) {
            return first;
        }
        List<HeldLease> parts =
                leases.stream().flatMap(lease -> lease.parts.stream()).toList();
        return new LeaseHandle(first.context, name, parts, leases);
    }

    /** Returns a lease for each of this one's names. */
    List<LeaseHandle> split() {
        return parts.size() <= 1
                ? List.of(this)
                : parts.stream()
                        .map(part -> new LeaseHandle(context, part.ticket.spec().name(), List.of(part), List.of(this)))
                        .toList();
    }

    /** Notes where the application asks for a lease, if that is worth a walk of the stack. */
    static @Nullable Throwable here() {
        return LOG.isDebugEnabled() ? new Throwable("It was acquired here") : null;
    }

    private static CompletableFuture<LeaseState.Phase> firstEnd(List<HeldLease> parts) {
        CompletableFuture<LeaseState.Phase> first = new CompletableFuture<>();
        parts.forEach(part -> part.ended.thenAccept(first::complete));
        return first;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long fencingToken() {
        checkState(isBacked(), "The %s has no token, since the server does not back it", this);
        checkState(parts.size() == 1, "The %s has a token for each name. Call fencingToken(name)", this);
        return parts.get(0).token;
    }

    @Override
    public long fencingToken(String of) {
        return parts.stream()
                .filter(part -> part.ticket.spec().name().equals(of))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The " + this + " has no token for \"" + of + "\""))
                .token;
    }

    @Override
    public boolean isHeld() {
        return isBacked()
                ? parts.stream().allMatch(HeldLease::isHeld)
                : !ended.isDone() && !context.lifecycle.isClosing();
    }

    @Override
    public boolean isBacked() {
        return !parts.isEmpty();
    }

    @Override
    public void onLost(Runnable callback) {
        requireNonNull(callback, "callback");
        Callbacks callbacks = context.callbacks;
        HolderWork work = delayReleaseOnLoss();
        ended.thenAccept(state -> {
            if (state == LeaseState.Phase.LOST) {
                callbacks.run(() -> {
                    try {
                        work.runHere(callback);
                    } finally {
                        work.finish();
                    }
                });
            } else {
                work.finish();
            }
        });
    }

    @Override
    public void keepOthersOutUntil(CompletionStage<?> work) {
        requireNonNull(work, "work");
        HolderWork awaited = delayReleaseOnLoss();
        var unused = work.whenComplete((result, failure) -> awaited.finish());
    }

    @Override
    public Registration bindToCurrentThread() {
        return context.bound.bind(this);
    }

    @Override
    public Registration makeSpanCurrent() {
        return holdSpan.makeCurrent();
    }

    @Override
    public boolean extend(Duration term) {
        return Blocking.join(startExtend(term));
    }

    @Override
    public String export() {
        return Blocking.join(startExport());
    }

    @Override
    public boolean release() {
        return Blocking.join(startRelease());
    }

    @Override
    public void close() {
        Blocking.join(finish());
    }

    @Override
    public Async async() {
        return new Async() {
            @Override
            public CompletableFuture<Boolean> extend(Duration term) {
                return context.callbacks.async(startExtend(term).copy());
            }

            @Override
            public CompletableFuture<String> export() {
                return context.callbacks.async(startExport().copy());
            }

            @Override
            public CompletableFuture<Boolean> release() {
                return context.callbacks.async(startRelease().copy());
            }
        };
    }

    @Override
    public String toString() {
        return "lease on \"" + name + "\"";
    }

    /** Ends the span of the wait for this lease, and starts one that ends with the lease. */
    void traceHoldAfter(Tracing.Span wait) {
        if (context.events.tracing().isOn()) {
            holdSpan = LockTracing.startHold(wait, name, ended);
        }
    }

    /** Releases, and answers whether the lease was held up to now. If the server fails, the client's clock decides. */
    CompletableFuture<Boolean> finish() {
        boolean held = isHeld();
        return startRelease().exceptionally(failure -> {
            LOG.warn("The {} has yet to be released, and Baton goes on trying", this, Futures.unwrap(failure));
            return held;
        });
    }

    /** Has a loss keep the next holder out, for a bounded time, until the work that this returns has finished. */
    HolderWork delayReleaseOnLoss() {
        HolderWork work = new HolderWork();
        parts.forEach(part -> part.windDown.waitFor(work));
        return work;
    }

    /** Returns whether its holder has released it or handed it over, as opposed to holding or losing it. */
    boolean wasGivenUp() {
        return ended.isDone() && ended.join() != LeaseState.Phase.LOST;
    }

    void giveBack() {
        if (!isBacked()) {
            ended.complete(LeaseState.Phase.RELEASED);
        }
        parts.forEach(HeldLease::giveBack);
    }

    LeaseLostException lost() {
        return lost(name);
    }

    static LeaseLostException lost(String name) {
        return new LeaseLostException("The lease on \"" + name + "\" had ended, so another may have held the lock");
    }

    private CompletableFuture<Boolean> startExtend(Duration term) {
        Duration time = Checks.period("term", term);
        return isBacked() ? extendAll(time) : completedFuture(isHeld());
    }

    private CompletableFuture<String> startExport() {
        checkState(isBacked(), "The %s cannot be exported, since the server does not back it", this);
        return extendAll(Duration.ZERO).thenApply(held -> {
            if (!held || !parts.stream().allMatch(HeldLease::detachForTransfer)) {
                parts.forEach(HeldLease::lose);
                throw lost();
            }
            return context.store.export(Lists.transform(parts, part -> part.ticket));
        });
    }

    /** A lease that the server has forgotten takes further calls to restore, which go on after the caller has its failure. */
    private CompletableFuture<Boolean> extendAll(Duration time) {
        CompletableFuture<Boolean> extended = all(part -> part.extend(time)).copy();
        Duration timeout = context.timing.callTimeout();
        Timers.Timer timer = context.timing.realTime().after(timeout.toNanos(), () -> {
            String why = "it timed out after " + timeout.toMillis() + " ms";
            extended.completeExceptionally(new OutcomeUnknownException(
                    "Extending the " + this + " may have happened: " + why, new TimeoutException(why)));
        });
        Futures.when(extended, timer::cancel);
        return extended;
    }

    private CompletableFuture<Boolean> startRelease() {
        if (!isBacked()) {
            ended.complete(LeaseState.Phase.RELEASED);
        }
        return all(HeldLease::release);
    }

    private CompletableFuture<Boolean> all(Function<HeldLease, CompletableFuture<Boolean>> step) {
        return parts.size() == 1
                ? step.apply(parts.get(0))
                : PartialWrites.all(parts.stream().map(step).toList()).thenApply(answers -> !answers.contains(false));
    }
}
