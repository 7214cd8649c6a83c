package dev.baton.core.fleet;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.core.async.Futures;
import dev.baton.core.store.RosterStore.Seat;
import dev.baton.core.store.RosterStore.Spec;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An application's member of a group or of partitions. It has one {@link Session} after another, until it leaves. */
final class StandingMember implements Partitions.Assignment {
    private static final Logger LOG = LoggerFactory.getLogger(StandingMember.class);
    private static final long RETRY_PAUSE = SECONDS.toNanos(1);

    final Spec spec;

    /** Completes once it has left for good. */
    final CompletableFuture<Boolean> gone = new CompletableFuture<>();

    private final FleetContext context;
    private final String id;
    private final Map<String, String> metadata;
    private final Partitions.Listener listener;
    private volatile Session session;
    private volatile boolean warned;
    private boolean closed;

    StandingMember(
            FleetContext context, Spec spec, String id, Map<String, String> metadata, Partitions.Listener listener) {
        this.context = context;
        this.spec = spec;
        this.id = id;
        this.metadata = metadata;
        this.listener = listener;
        session = newSession();
    }

    /** Makes the first join. If that fails, the member has left. */
    CompletableFuture<Boolean> join() {
        Session first = session;
        Futures.when(first.joined, answer -> {}, failure -> close());
        start(first);
        return first.joined;
    }

    void verify() {
        session.verify();
    }

    void followHint() {
        session.followHint();
    }

    @Override
    public boolean isLive() {
        return session.validity.holds();
    }

    @Override
    public List<PartitionLease> leases() {
        return session.holdings.held();
    }

    @Override
    public Optional<PartitionLease> lease(int partition) {
        return session.holdings.held(Objects.checkIndex(partition, spec.partitions()));
    }

    @Override
    public CompletableFuture<@Nullable Void> leave() {
        close();
        return context.callbacks().onExecutor().done(gone.copy());
    }

    @Override
    public void close() {
        lastSession().end();
    }

    /** As {@link Session#endForClosing}. */
    CompletableFuture<?> closeWithClient() {
        return lastSession().endForClosing();
    }

    @Override
    public String toString() {
        return "member \"" + id + "\" of " + spec;
    }

    private Session lastSession() {
        Session last;
        synchronized (this) {
            closed = true;
            last = session;
        }
        Futures.when(last.left, () -> gone.complete(true));
        return last;
    }

    private Session newSession() {
        return new Session(context, new Seat(spec, context.ids().next(), id, metadata), listener);
    }

    private void start(Session next) {
        Futures.when(next.left, () -> {
            long pause = next.joined.isCompletedExceptionally() ? RETRY_PAUSE : 0;
            context.timing().timers().after(pause, this::joinAgain);
        });
        next.join();
    }

    private void joinAgain() {
        Session next;
        synchronized (this) {
            if (closed) {
                return;
            }
            next = newSession();
            session = next;
        }
        Futures.when(next.joined, answer -> warned = false, failure -> {
            if (!warned) {
                warned = true;
                LOG.warn("The {} cannot join again, and goes on trying: {}", this, failure.getMessage());
            }
        });
        start(next);
    }
}
