package dev.baton.core.lock;

import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LatchStore;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.Stores;
import dev.baton.core.wait.Wait;
import dev.baton.core.wait.WaiterRegistry;
import dev.baton.core.wait.Waits;
import dev.baton.internal.Checks;
import dev.baton.lock.DistributedLatch;
import dev.baton.lock.LatchStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What one client has to do with latches: the callers that wait. All that wait for one latch share its reads. */
public final class Latches {
    private final Stores stores;
    private final Timing timing;
    private final Callbacks callbacks;
    private final Waits waits;
    private final WaiterRegistry<ObjectName, Waiter> waiting;

    private record Waiter(Latch latch, CompletableFuture<Boolean> opened) {}

    public Latches(Stores stores, Timing timing, Callbacks callbacks, Waits waits) {
        this.stores = stores;
        this.timing = timing;
        this.callbacks = callbacks;
        this.waits = waits;
        waiting = waits.newRegistry(this::poll);
        stores.hints().onLatchOpened(this::poll);
    }

    public DistributedLatch latch(String name, int count, Duration expiry) {
        return new Latch(
                ObjectKind.LATCH.named(name),
                (int) Checks.count("count", count, Integer.MAX_VALUE),
                Checks.period("expiry", expiry));
    }

    private void poll(ObjectName name) {
        List<Waiter> waiters = waiting.first(name, Integer.MAX_VALUE, any -> true);
        waiters.stream()
                .map(Waiter::latch)
                .max(Comparator.comparingInt(latch -> latch.count))
                .ifPresent(latch -> latch.store
                        .countedForWait(/* wantsHint= */ true)
                        .thenAccept(counted -> waiters.stream()
                                .filter(each -> counted >= each.latch.count)
                                .forEach(each -> each.opened.complete(true))));
    }

    private final class Latch implements DistributedLatch {
        private final int count;
        private final ObjectName name;
        private final LatchStore store;

        Latch(ObjectName name, int count, Duration expiry) {
            this.name = name;
            this.count = count;
            store = stores.latch(name, count, expiry);
        }

        @Override
        public String name() {
            return name.name();
        }

        @Override
        public int countDown(String participant) {
            return Blocking.join(operations(callbacks.direct()).countDown(participant));
        }

        @Override
        public int remaining() {
            return Blocking.join(operations(callbacks.direct()).remaining());
        }

        @Override
        public boolean await(Duration wait) {
            return Blocking.await(this, () -> operations(callbacks.direct()).await(wait));
        }

        @Override
        public LatchStatus inspect() {
            return Blocking.join(operations(callbacks.direct()).inspect());
        }

        @Override
        public Async async() {
            return operations(callbacks.onExecutor());
        }

        @Override
        public String toString() {
            return name.toString();
        }

        private Async operations(ReturnKind returns) {
            return new Async() {
                @Override
                public CompletableFuture<Integer> countDown(String participant) {
                    return returns.give(missing(store.countDown(Checks.name("participant", participant))));
                }

                @Override
                public CompletableFuture<Integer> remaining() {
                    return returns.give(missing(store.counted()));
                }

                @Override
                public CompletableFuture<Boolean> await(Duration wait) {
                    return returns.give(startWait(Checks.delay("wait", wait)));
                }

                @Override
                public CompletableFuture<LatchStatus> inspect() {
                    return returns.give(store.inspect());
                }
            };
        }

        /** The waiter is registered before the first read, whose reply a hint can overtake. */
        private CompletableFuture<Boolean> startWait(Duration wait) {
            long waitEnds = timing.now() + wait.toNanos();
            Wait<Boolean> opened = new Wait<>();
            if (waits.admit(this, opened)) {
                Waiter waiter = new Waiter(this, opened);
                waiting.enter(name, waiter);
                Futures.when(opened, () -> waiting.leave(name, waiter));
                Futures.when(
                        missing(store.countedForWait(/* wantsHint= */ true)),
                        missing -> {
                            if (missing == 0 || wait.isZero()) {
                                opened.complete(missing == 0);
                            } else {
                                Futures.when(opened, timing.timers().at(waitEnds, () -> lookLast(opened))::cancel);
                            }
                        },
                        opened::completeExceptionally);
            }
            return opened;
        }

        /** The hint may have been lost, and the next poll would come too late. */
        private void lookLast(Wait<Boolean> opened) {
            waits.limitOvertime(opened, false);
            Futures.when(
                    missing(store.countedForWait(/* wantsHint= */ false)),
                    missing -> opened.complete(missing == 0),
                    failure -> opened.complete(false));
        }

        private CompletableFuture<Integer> missing(CompletableFuture<Integer> call) {
            return Futures.map(call, counted -> Math.max(0, count - counted));
        }
    }
}
