package dev.baton.routing.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.routing.Command;
import dev.baton.spi.MaybeSentException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server. All calls share one connection to it, and the first call after that has ended opens the next. */
final class Node {
    final String name;
    final InetSocketAddress address;
    private final ConnectionOpener opener;
    private final CachedFuture<MonitoredConnection> shared =
            new CachedFuture<>(ready -> open(false, ready), MonitoredConnection::takesCalls);
    private final CachedFuture<MonitoredConnection> forBlocking =
            new CachedFuture<>(ready -> open(false, ready), MonitoredConnection::takesCalls);
    /** The connections that are open, or being opened. */
    private final Queue<CompletableFuture<MonitoredConnection>> connections = new ConcurrentLinkedQueue<>();

    private volatile @Nullable MonitoredConnection knownDirect;
    private volatile boolean closed;

    Node(InetSocketAddress address, ConnectionOpener opener) {
        this(nameOf(address), address, opener);
    }

    Node(String name, InetSocketAddress address, ConnectionOpener opener) {
        this.name = name;
        this.address = address;
        this.opener = opener;
    }

    static String nameOf(InetSocketAddress address) {
        return address.getHostString() + ":" + address.getPort();
    }

    /** Opens the shared connection, unless it is open. */
    CompletableFuture<?> connect() {
        return shared.get().copy();
    }

    /** Returns the number of the shared connection, if that is open. */
    OptionalLong connectionNumber() {
        MonitoredConnection open = shared.peek();
        return open == null ? OptionalLong.empty() : OptionalLong.of(open.number);
    }

    /** Its answer is whether the shared connection leads to a server, and not to a proxy that routes each command. */
    CompletableFuture<Boolean> isDirect() {
        return shared.get()
                .thenCompose(connection -> connection.equals(knownDirect)
                        ? completedFuture(true)
                        : ProxyCheck.isDirect(connection, openSpare()).thenApply(direct -> {
                            knownDirect = direct ? connection : null;
                            return direct;
                        }));
    }

    private CompletableFuture<MonitoredConnection> openSpare() {
        CompletableFuture<MonitoredConnection> ready = new CompletableFuture<>();
        open(false, ready);
        return ready;
    }

    CompletableFuture<List<Object>> send(Command command) {
        return sendOn(shared, connection -> connection.send(command));
    }

    /** Sends a command and then one that blocks, on a second connection. The reply is both of theirs. */
    CompletableFuture<List<Object>> sendThenBlock(Command command, Command blocking, Duration blocks) {
        return sendOn(forBlocking, connection -> {
            CompletableFuture<List<Object>> firstReply = connection.send(command);
            CompletableFuture<List<Object>> secondReply = connection.send(blocking, blocks);
            return firstReply.thenCompose(first -> secondReply.handle((second, failure) -> {
                if (failure != null) {
                    // The first command has run, so this failure must not read as "did not happen".
                    throw new MaybeSentException(
                            blocking.name() + " failed: "
                                    + Failures.unwrap(failure).getMessage(),
                            failure);
                }
                return Stream.concat(first.stream(), second.stream()).toList();
            }));
        });
    }

    /** A command that is refused because the connection's login has expired has not run, so it goes on the next one. */
    private static CompletableFuture<List<Object>> sendOn(
            CachedFuture<MonitoredConnection> connection,
            Function<MonitoredConnection, CompletableFuture<List<Object>>> send) {
        return connection
                .get()
                .thenCompose(open -> send.apply(open)
                        .exceptionallyCompose(failure -> Failures.isLoggedOut(failure)
                                ? connection.get().thenCompose(send)
                                : failedFuture(failure)));
    }

    /** Opens a connection for a subscription. The caller closes it. */
    CompletableFuture<MonitoredConnection> openForSubscribing() {
        CompletableFuture<MonitoredConnection> ready = new CompletableFuture<>();
        open(true, ready);
        return ready;
    }

    private void open(boolean forSubscribing, CompletableFuture<MonitoredConnection> ready) {
        connections.removeIf(earlier -> earlier.isDone()
                && (earlier.isCompletedExceptionally() || earlier.join().isClosed()));
        connections.add(ready);
        if (closed) {
            ready.completeExceptionally(Failures.closed());
        } else {
            opener.open(name, address, forSubscribing, ready);
        }
    }

    /** Closes the open connections once their calls are answered. A later call opens a new one. */
    void disconnectWhenIdle() {
        connections.stream()
                .filter(CompletableFuture::isDone)
                .forEach(connection -> connection.thenAccept(MonitoredConnection::retire));
    }

    void close() {
        closed = true;
        for (CompletableFuture<MonitoredConnection> connection : connections) {
            connection.completeExceptionally(Failures.closed());
            connection.thenAccept(MonitoredConnection::close);
        }
    }
}
