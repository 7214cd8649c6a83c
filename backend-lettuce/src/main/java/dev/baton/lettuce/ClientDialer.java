package dev.baton.lettuce;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.routing.internal.Dialer;
import dev.baton.routing.internal.Failures;
import dev.baton.routing.internal.PendingConnections;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisURI;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Connects to single servers through the application's client, which maps their addresses and logs in. */
final class ClientDialer implements Dialer {
    private static final int ATTEMPTS = 3;
    private static final int SLOW_START_FRACTION = 5;
    private static final Set<String> NO_REASON =
            Set.of("Connection closed prematurely", "RedisHandshakeHandler not registered");

    /** Enough for Lettuce's threads to have made the socket of a connection that is being opened. */
    private static final Duration TIME_TO_BEGIN_CONNECTING = Duration.ofMillis(250);

    private final RedisClient client;
    private final List<RedisURI> configured;
    private final List<CompletableFuture<?>> openings = new ArrayList<>();
    private boolean closed;

    /** Each of {@code configured} has its own login and TLS settings. Any other server gets those of the first. */
    ClientDialer(RedisClient client, List<RedisURI> configured) {
        this.client = client;
        this.configured = configured;
    }

    static InetSocketAddress address(RedisURI uri) {
        return InetSocketAddress.createUnresolved(
                Objects.requireNonNullElse(uri.getSocket(), uri.getHost()), uri.getPort());
    }

    List<InetSocketAddress> addresses() {
        return configured.stream().map(ClientDialer::address).toList();
    }

    @Override
    public LettuceConnection connect(InetSocketAddress address, boolean forSubscribing, Duration timeout) {
        RedisURI uri = configured.stream()
                .filter(each -> each.getSentinels().isEmpty() && address(each).equals(address))
                .findFirst()
                .orElseGet(() -> at(address, configured.get(0)));
        return connect(uri, forSubscribing, timeout);
    }

    private static RedisURI at(InetSocketAddress address, RedisURI settings) {
        RedisURI copy = RedisURI.builder(settings)
                .withHost(address.getHostString())
                .withPort(address.getPort())
                .build();
        copy.setSocket(null);
        return copy;
    }

    /**
     * Two failures are tried again. Lettuce closes a refused connection before it records why, so now and then it reports
     * only the closing, and a wrong password would pass for an outage. And an attempt that was slow to start was loading
     * Lettuce's classes, so its timeout says nothing about the server.
     */
    LettuceConnection connect(RedisURI settings, boolean forSubscribing, Duration timeout) {
        RedisURI uri = RedisURI.builder(settings).withTimeout(timeout).build();
        for (int attempt = 1; ; attempt++) {
            long began = System.nanoTime();
            CompletableFuture<LettuceConnection> opening = open(uri, forSubscribing);
            boolean slowToStart = System.nanoTime() - began > timeout.toNanos() / SLOW_START_FRACTION;
            try {
                return PendingConnections.await(opening);
            } catch (CompletionException e) {
                Throwable reason = Failures.root(e);
                // The timeout closes the channel, which is all that an attempt reports if it has not reached the
                // server.
                boolean timedOut = reason instanceof RedisCommandTimeoutException
                        || (reason instanceof ClosedChannelException && System.nanoTime() - began >= timeout.toNanos());
                boolean saysNothing = timedOut ? slowToStart : NO_REASON.contains(String.valueOf(reason.getMessage()));
                if (attempt == ATTEMPTS || !saysNothing) {
                    throw timedOut ? new CompletionException(Failures.silence(timeout)) : e;
                }
            }
        }
    }

    private synchronized CompletableFuture<LettuceConnection> open(RedisURI uri, boolean forSubscribing) {
        if (closed) {
            throw Failures.closed();
        }
        CompletableFuture<LettuceConnection> opening = LettuceDriver.open(client, uri, forSubscribing);
        openings.removeIf(CompletableFuture::isDone);
        openings.add(opening);
        return opening;
    }

    /**
     * The application may shut its client down next. That closes the sockets which its threads have by then, and leaves
     * open one that they make while they stop. So no connection is begun after this, and those under way get a moment.
     */
    @Override
    public void close() {
        CompletableFuture<?> underWay;
        synchronized (this) {
            closed = true;
            underWay = CompletableFuture.allOf(openings.toArray(CompletableFuture<?>[]::new));
        }
        try {
            underWay.get(TIME_TO_BEGIN_CONNECTING.toMillis(), MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException failedOrWaitingForTheServer) {
            // Either way, the shutdown will find whatever socket it has.
        }
    }
}
