package dev.baton.core.lock;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.baton.OutagePolicy;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.store.LockSpec;
import dev.baton.core.store.StoredHolder;
import dev.baton.internal.Checks;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLock;
import dev.baton.lock.LockStatus;
import dev.baton.lock.LockTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The handle of a lock, a multi-lock, one side of a read-write lock, or a semaphore. */
class LockHandle implements DistributedLock {
    static final long FOREVER = Long.MAX_VALUE;

    final LockContext context;
    final List<LockSpec> specs;
    final OutagePolicy policy;

    private final String name;

    LockHandle(LockContext context, List<LockSpec> specs, OutagePolicy policy) {
        this.context = context;
        this.specs = specs;
        this.policy = policy;

        name = nameOf(specs);
    }

    static String nameOf(List<LockSpec> specs) {
        return String.join(",", Lists.transform(specs, LockSpec::name));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Optional<Lease> tryAcquire() {
        return widen(Blocking.join(start(0)));
    }

    @Override
    public Optional<Lease> tryAcquireWithin(Duration wait) {
        return widen(await(nanos(wait)));
    }

    @Override
    public Lease acquireWithin(Duration wait) {
        return orTimeOut(await(nanos(wait)), wait);
    }

    @Override
    public Lease acquire() {
        return await(FOREVER).orElseThrow();
    }

    @Override
    public <T extends @Nullable Object> T callLocked(Duration wait, Function<Lease, T> task) {
        requireNonNull(task, "task");
        return LockedTask.call(orTimeOut(await(nanos(wait)), wait), task);
    }

    @Override
    public boolean runOrSkip(Duration minimumHold, Consumer<Lease> task) {
        requireNonNull(task, "task");
        return Blocking.join(holding(minimumHold).start(0))
                .map(held -> LockedTask.call(held, lease -> {
                    task.accept(lease);
                    return true;
                }))
                .orElse(false);
    }

    @Override
    public LockStatus inspect() {
        return Blocking.join(startInspect());
    }

    @Override
    public boolean forceRelease() {
        return Blocking.join(startForceRelease());
    }

    @Override
    public boolean revoke(LockStatus.Holder holder) {
        return Blocking.join(startForceRelease(StoredHolder.from(holder)));
    }

    @Override
    public LeaseLock asLock() {
        return new LockView(this);
    }

    @Override
    public Lock bridge(Lock legacy) {
        return new LockPair(requireNonNull(legacy, "legacy"), asLock());
    }

    @Override
    public Async async() {
        return new Async() {
            @Override
            public CompletableFuture<Optional<Lease>> tryAcquire() {
                return context.give(start(0), LockHandle::widen);
            }

            @Override
            public CompletableFuture<Optional<Lease>> tryAcquireWithin(Duration wait) {
                return context.give(start(nanos(wait)), LockHandle::widen);
            }

            @Override
            public CompletableFuture<Lease> acquireWithin(Duration wait) {
                return context.give(start(nanos(wait)), lease -> orTimeOut(lease, wait));
            }

            @Override
            public CompletableFuture<Lease> acquire() {
                return context.give(start(FOREVER), Optional::orElseThrow);
            }

            @Override
            public <T extends @Nullable Object> CompletableFuture<T> callLocked(
                    Duration wait, Function<Lease, ? extends CompletionStage<T>> task) {
                requireNonNull(task, "task");
                return LockedTask.start(
                        context.callbacks, start(nanos(wait)), lease -> task.apply(orTimeOut(lease, wait)));
            }

            @Override
            public CompletableFuture<Boolean> runOrSkip(
                    Duration minimumHold, Function<Lease, ? extends CompletionStage<?>> task) {
                requireNonNull(task, "task");
                return LockedTask.start(
                        context.callbacks,
                        holding(minimumHold).start(0),
                        lease -> lease.isEmpty()
                                ? completedFuture(false)
                                : task.apply(lease.get()).thenApply(done -> true));
            }

            @Override
            public CompletableFuture<LockStatus> inspect() {
                return context.callbacks.async(startInspect());
            }

            @Override
            public CompletableFuture<Boolean> forceRelease() {
                return context.callbacks.async(startForceRelease());
            }

            @Override
            public CompletableFuture<Boolean> revoke(LockStatus.Holder holder) {
                return context.callbacks.async(startForceRelease(StoredHolder.from(holder)));
            }
        };
    }

    @Override
    public String toString() {
        return specs.get(0).kind().word() + " \"" + name + "\"";
    }

    CompletableFuture<Optional<LeaseHandle>> start(long waitNanos) {
        return AllOrNoneAcquisition.start(this, waitNanos);
    }

    Optional<LeaseHandle> await(long waitNanos) {
        return Blocking.await(this, () -> start(waitNanos));
    }

    static Optional<Lease> widen(Optional<LeaseHandle> lease) {
        return lease.map(Lease.class::cast);
    }

    private LockHandle holding(Duration least) {
        return new LockHandle(
                context,
                specs.stream()
                        .map(each -> each.with(
                                each.label(),
                                each.options()
                                        .withMinimumHold(Comparators.max(
                                                Checks.delay("minimum hold", least),
                                                each.options().minimumHold()))))
                        .toList(),
                policy);
    }

    private CompletableFuture<LockStatus> startInspect() {
        return Futures.all(specs.stream()
                        .map(each -> Inspection.of(context.store, context.timing, each))
                        .toList())
                .thenApply(all -> new Inspection.Status(
                        all.stream().flatMap(each -> each.holders().stream()).toList(),
                        all.stream().mapToLong(LockStatus::waiters).sum(),
                        all.stream().flatMap(each -> each.line().stream()).toList()));
    }

    private CompletableFuture<Boolean> startForceRelease() {
        return PartialWrites.all(specs.stream()
                        .map(each -> new ForcedRelease(context, each).ofAll())
                        .toList())
                .thenApply(answers -> answers.contains(true));
    }

    /** Of a multi-lock, a holder has one name. */
    private CompletableFuture<Boolean> startForceRelease(StoredHolder holder) {
        LockSpec held = specs.stream()
                .filter(each -> each.object().equals(holder.lock()))
                .findFirst()
                .orElse(specs.get(0));
        return new ForcedRelease(context, held).of(holder);
    }

    private LeaseHandle orTimeOut(Optional<LeaseHandle> lease, Duration wait) {
        return lease.orElseThrow(
                () -> new LockTimeoutException("The " + this + " did not come free within " + wait.toMillis() + " ms"));
    }

    private static long nanos(Duration wait) {
        return Checks.delay("wait", wait).toNanos();
    }
}
