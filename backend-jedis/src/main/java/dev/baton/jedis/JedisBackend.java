package dev.baton.jedis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.spi.Backend;
import dev.baton.spi.NotSentException;
import dev.baton.spi.Subscriber;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** Sends each call to the {@link Node} of its primary, and keeps watch over the nodes. */
final class JedisBackend implements Backend, Subscriber, Node.Listener {
    private static final int MAX_REDIRECTS = 5;
    private static final long WATCH_MILLIS = 100;
    /** After this long without a reply, it is worth asking whether a server has been replaced. */
    private static final long SLOW_NANOS = MILLISECONDS.toNanos(500);

    private final Routes routes;
    private final Threads threads = new Threads();
    private final Lookups lookups;
    private final Map<Server, Node> nodes = new ConcurrentHashMap<>();
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();
    private final CountDownLatch closed = new CountDownLatch(1);
    private boolean watching;

    JedisBackend(Routes routes) {
        this.routes = routes;
        lookups = new Lookups(routes, threads);
    }

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        return route(keys.get(0), Call.of(Command.EVALSHA, digest, keys, args));
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        return route(keys.get(0), Call.of(Command.EVAL, source, keys, args));
    }

    @Override
    public boolean mayResend() {
        return false;
    }

    private CompletableFuture<List<Object>> route(byte[] key, Call call) {
        Server primary = routes.primary(key);
        if (primary == null) {
            lookups.afterNext(call.reply(), () -> route(key, call));
        } else {
            send(primary, call);
        }
        return call.reply();
    }

    private void send(Server server, Call call) {
        Node node = nodes.get(server);
        while (node == null || !node.send(call)) { // The watch may have just retired it.
            synchronized (this) {
                node = isClosed() ? null : nodes.computeIfAbsent(server, this::startNode);
            }
            if (node == null) {
                call.fail(Failures.closed());
                return;
            }
        }
    }

    private synchronized Node startNode(Server server) {
        if (!watching) {
            watching = true;
            threads.start("watch", this::watchUntilClosed);
        }
        return new Node(server, this, threads).start();
    }

    @Override
    public void errorReply(Server server, Call call, JedisDataException error) {
        Server target = error instanceof JedisRedirectionException redirect ? routes.follow(redirect) : null;
        if (target == null) {
            call.fail(Failures.serverError(error));
        } else if (call.redirects() == MAX_REDIRECTS) {
            call.fail(new NotSentException("The Cluster's nodes disagree on who serves a slot", error));
        } else if (error instanceof JedisAskDataException) {
            send(target, call.redirected(true));
        } else {
            lookups.request(); // Slots seldom move alone.
            send(target, call.redirected(false));
        }
    }

    @Override
    public void suspect(Server server) {
        lookups.suspect(server);
    }

    @Override
    public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
        byte[] name = channel.getBytes(US_ASCII);
        Subscription subscription = new Subscription(name, listener, routes, this::suspect);
        if (routes.primary(name) == null) {
            lookups.afterNext(subscription.confirmed, () -> start(subscription));
        } else {
            start(subscription);
        }
        return subscription.confirmed;
    }

    private void start(Subscription subscription) {
        synchronized (this) {
            if (!isClosed()) {
                subscriptions.removeIf(earlier -> earlier.confirmed.isCompletedExceptionally());
                subscriptions.add(subscription);
                threads.start("subscription", subscription);
                return;
            }
        }
        subscription.confirmed.completeExceptionally(Failures.closed());
    }

    private void watchUntilClosed() {
        try {
            while (!closed.await(WATCH_MILLIS, MILLISECONDS)) {
                nodes.forEach(this::watch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void watch(Server server, Node node) {
        if (node.check() > SLOW_NANOS) {
            suspect(server);
        }
        // A former primary gets a moment to answer the calls that it has.
        if (node.quietNanos() > SLOW_NANOS && !routes.isPrimary(server)) {
            nodes.remove(server);
            node.close(server + " is no longer a primary");
        }
    }

    private boolean isClosed() {
        return closed.getCount() == 0;
    }

    @Override
    public void close() {
        synchronized (this) {
            if (isClosed()) {
                return;
            }
            closed.countDown();
        }
        lookups.close();
        subscriptions.forEach(Subscription::close);
        nodes.values().forEach(node -> node.close("The Jedis backend is closed"));
        threads.join();
    }
}
