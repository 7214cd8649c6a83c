package dev.baton.core.lock;

import static java.util.Objects.requireNonNull;

import dev.baton.Registration;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Futures;
import dev.baton.core.store.LockSpec;
import dev.baton.core.store.StoredHolder;
import dev.baton.internal.Checks;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.LockStatus;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** An election's handle. The leader is whoever holds its lock. */
record ElectionHandle(LockContext context, LockSpec spec) implements LeaderElection {
    @Override
    public String name() {
        return spec.name();
    }

    @Override
    public Candidacy stand(String candidate, Listener listener) {
        LockSpec labelled = spec.with(Checks.name("candidate", candidate), spec.options());
        Candidate standing = new Candidate(context, labelled, requireNonNull(listener, "listener"));
        context.lifecycle.requireOpen(this);
        standing.stand();
        return standing;
    }

    @Override
    public Optional<LockStatus.Holder> leader() {
        return Blocking.join(read());
    }

    @Override
    public Registration observe(Consumer<Optional<LockStatus.Holder>> observer) {
        Observer watching = new Observer(this, requireNonNull(observer, "observer"));
        context.lifecycle.requireOpen(this);
        context.waiters.observers.enter(spec.object(), watching);
        watching.look();
        return watching;
    }

    @Override
    public Async async() {
        return new Async() {
            @Override
            public CompletableFuture<Optional<LockStatus.Holder>> leader() {
                return context.callbacks.async(read());
            }

            @Override
            public CompletableFuture<LockStatus> inspect() {
                return context.callbacks.async(Inspection.of(context.store, context.timing, spec));
            }

            @Override
            public CompletableFuture<Boolean> forceRelease() {
                return context.callbacks.async(startForceRelease());
            }

            @Override
            public CompletableFuture<Boolean> revoke(LockStatus.Holder leader) {
                return context.callbacks.async(startForceRelease(leader));
            }
        };
    }

    @Override
    public boolean forceRelease() {
        return Blocking.join(startForceRelease());
    }

    @Override
    public boolean revoke(LockStatus.Holder leader) {
        return Blocking.join(startForceRelease(leader));
    }

    @Override
    public LockStatus inspect() {
        return Blocking.join(Inspection.of(context.store, context.timing, spec));
    }

    @Override
    public String toString() {
        return spec.toString();
    }

    private CompletableFuture<Boolean> startForceRelease() {
        return new ForcedRelease(context, spec).ofAll();
    }

    private CompletableFuture<Boolean> startForceRelease(LockStatus.Holder leader) {
        return new ForcedRelease(context, spec).of(StoredHolder.from(leader));
    }

    private CompletableFuture<Optional<LockStatus.Holder>> read() {
        return Futures.map(
                Inspection.ofHolders(context.store, context.timing, spec),
                status -> status.holders().stream().findFirst());
    }

    /** Tells of each change of term. Its reads are on one route, so their answers come in order. */
    static final class Observer implements Registration {
        private final ElectionHandle election;
        private final Consumer<Optional<LockStatus.Holder>> observer;
        private final Executor inOrder;
        private long lastTerm = -1;
        private volatile boolean closed;

        private Observer(ElectionHandle election, Consumer<Optional<LockStatus.Holder>> observer) {
            this.election = election;
            this.observer = observer;
            inOrder = election.context.callbacks.inOrder();
        }

        void look() {
            election.read()
                    .thenAcceptAsync(
                            leader -> {
                                long term = leader.map(LockStatus.Holder::fencingToken)
                                        .orElse(0L);
                                if (term != lastTerm && !closed) {
                                    lastTerm = term;
                                    inOrder.execute(() -> observer.accept(leader));
                                }
                            },
                            inOrder);
        }

        @Override
        public void close() {
            closed = true;
            election.context.waiters.observers.leave(election.spec.object(), this);
        }
    }
}
