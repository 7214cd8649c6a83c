package dev.baton.routing.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.routing.Command;
import dev.baton.routing.Connection;
import io.netty.channel.Channel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The connections on a driver's own event loops. The loops must outlive whatever uses them, since Netty logs an error for
 * what reaches a loop that has stopped.
 */
public final class NettyConnections {
    private final Set<Channel> channels = ConcurrentHashMap.newKeySet();
    /** Counts the driver until it is closed, each connection from its attempt on, and each thread that is using one. */
    private final AtomicInteger users = new AtomicInteger(1);

    private final CompletableFuture<Boolean> unused = new CompletableFuture<>();
    private volatile boolean closed;

    /** Creates one that has no connections. */
    public NettyConnections() {}

    /** Takes note of a new channel, so that {@link #close} can end its attempt to connect. */
    @SuppressWarnings("exports") // Only the backends that have Netty call it.
    public void add(Channel channel) {
        channels.add(channel);
        channel.closeFuture().addListener(ended -> channels.remove(channel));
        if (closed) {
            // Not at once, since the channel is still being set up.
            channel.eventLoop().execute(channel::close);
        }
    }

    /**
     * Starts an attempt, and waits for its connection.
     *
     * @param closing gives the future that completes when the connection's {@link Connection#close} has ended
     */
    public <C extends Connection> Connection open(
            Supplier<CompletableFuture<C>> attempt, Function<C, CompletableFuture<Boolean>> closing) {
        if (closed || !enter()) {
            throw Failures.closed();
        }
        CompletableFuture<C> opening = completedFuture(attempt).thenCompose(Supplier::get);
        opening.thenCompose(closing).whenComplete((ended, failure) -> leave());
        return PendingConnections.await(opening.thenApply(Counted::new));
    }

    /** Ends the attempts, and has the loops stopped once nothing uses them. It is called once, and does not wait. */
    public void close(Runnable stopLoops) {
        closed = true;
        unused.thenRun(stopLoops);
        channels.forEach(Channel::close);
        leave();
    }

    private boolean enter() {
        return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    private void leave() {
        if (users.decrementAndGet() == 0) {
            unused.complete(true);
        }
    }

    /**
     * A connection can end while a thread is inside any of its methods, and that thread may still need the loop. Netty adds
     * a listener, for one, and then has the loop look at the future again, by when the listener may have run already.
     */
    private final class Counted implements Connection {
        private final Connection connection;

        Counted(Connection connection) {
            this.connection = connection;
        }

        @Override
        public CompletableFuture<List<Object>> send(Command command) {
            return asUser(() -> connection.send(command));
        }

        @Override
        public CompletableFuture<?> subscribe(String channel, Consumer<byte[]> listener) {
            return asUser(() -> connection.subscribe(channel, listener).thenApply(confirmed -> true));
        }

        private <T> CompletableFuture<T> asUser(Supplier<CompletableFuture<T>> send) {
            if (!enter()) {
                return failedFuture(Failures.closed());
            }
            try {
                return send.get();
            } finally {
                leave();
            }
        }

        @Override
        public void onLost(Runnable action) {
            asUserOfOpenConnection(() -> connection.onLost(action));
        }

        @Override
        public void close() {
            asUserOfOpenConnection(connection::close);
        }

        /** The loops cannot have stopped yet, since the connection counts until its one {@code close} has ended. */
        private void asUserOfOpenConnection(Runnable use) {
            users.incrementAndGet();
            try {
                use.run();
            } finally {
                leave();
            }
        }
    }
}
