package dev.baton.jedis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.spi.Backend;
import dev.baton.spi.NotSentException;
import dev.baton.spi.Subscriber;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/**
 * Sends each call down the {@link Lane} of its primary. One more thread, the watch, keeps the {@link Routes} fresh and
 * gives up silent connections. Nothing starts before the first call.
 */
final class JedisBackend implements Backend, Subscriber, Lane.Listener {
    private static final int MAX_REDIRECTS = 5;
    private static final long WATCH_MILLIS = 200;
    /** After this long without a reply, it is worth asking whether a server has been replaced. */
    private static final long SLOW_NANOS = MILLISECONDS.toNanos(500);

    private final Routes routes;
    private final Lines lines = new Lines();
    private final ExecutorService threads = Executors.newCachedThreadPool(JedisBackend::daemon);
    private final Map<Server, Lane> lanes = new ConcurrentHashMap<>();
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();
    private final Set<Server> suspects = ConcurrentHashMap.newKeySet();
    private volatile CompletableFuture<@Nullable Void> nextRefresh = new CompletableFuture<>();
    private volatile boolean closed;
    private boolean watching;

    JedisBackend(Routes routes) {
        this.routes = routes;
    }

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        return send(keys.get(0), Call.of(Command.EVALSHA, digest, keys, args));
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        return send(keys.get(0), Call.of(Command.EVAL, source, keys, args));
    }

    @Override
    public boolean mayResend() {
        return false;
    }

    @Override
    public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
        byte[] name = channel.getBytes(US_ASCII);
        Subscription subscription = new Subscription(name, listener, routes, lines, this::suspect);
        route(name, subscription.confirmed, primary -> {
            subscription.confirmed.thenRun(() -> subscriptions.add(subscription));
            if (!start(subscription)) {
                subscription.confirmed.completeExceptionally(Failures.closed());
            }
        });
        return subscription.confirmed;
    }

    private CompletableFuture<List<Object>> send(byte[] key, Call call) {
        route(key, call.reply(), primary -> lane(primary).send(call));
        return call.reply();
    }

    /** Takes the next step once the key's primary is known, or fails the result. */
    private void route(byte[] key, CompletableFuture<?> result, Consumer<Server> next) {
        CompletableFuture<?> refresh = nextRefresh;
        Server primary = routes.primary(key);
        if (primary != null) {
            next.accept(primary);
        } else if (!startWatch()) {
            result.completeExceptionally(Failures.closed());
        } else {
            refresh.whenComplete((ignored, failure) -> {
                if (failure == null) {
                    route(key, result, next);
                } else {
                    result.completeExceptionally(failure);
                }
            });
        }
    }

    private Lane lane(Server server) {
        Lane lane = lanes.get(server);
        return lane != null ? lane : startLane(server);
    }

    private synchronized Lane startLane(Server server) {
        return lanes.computeIfAbsent(server, absent -> {
            Lane lane = new Lane(server, lines, this);
            if (!start(lane.work)) {
                lane.close(Failures.closed());
            }
            return lane;
        });
    }

    private synchronized boolean start(Runnable work) {
        if (startWatch()) {
            threads.execute(work);
        }
        return !closed;
    }

    private synchronized boolean startWatch() {
        if (!closed && !watching) {
            watching = true;
            threads.execute(this::watch);
        }
        return !closed;
    }

    @Override
    public void errorReply(Call call, JedisDataException error) {
        Server target = error instanceof JedisRedirectionException redirect ? routes.follow(redirect) : null;
        if (target == null) {
            call.fail(Failures.serverError(error));
        } else if (call.redirects() == MAX_REDIRECTS) {
            call.fail(new NotSentException("The Cluster's nodes disagree on who serves a slot", error));
        } else {
            lane(target).send(call.redirected(error instanceof JedisAskDataException));
        }
    }

    @Override
    public void suspect(Server server) {
        suspects.add(server);
    }

    private void watch() {
        try {
            while (!closed) {
                refreshRoutes();
                Thread.sleep(WATCH_MILLIS);
                lanes.forEach(this::check);
                subscriptions.forEach(Subscription::check);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            nextRefresh.completeExceptionally(Failures.closed());
        }
    }

    private void refreshRoutes() {
        Set<Server> suspected = Set.copyOf(suspects);
        suspects.removeAll(suspected);
        CompletableFuture<@Nullable Void> refresh = nextRefresh;
        try {
            routes.refresh(lines, suspected);
            nextRefresh = new CompletableFuture<>();
            refresh.complete(null);
        } catch (RuntimeException e) {
            nextRefresh = new CompletableFuture<>();
            refresh.completeExceptionally(e);
        }
    }

    private void check(Server server, Lane lane) {
        if (lane.check() > SLOW_NANOS) {
            suspect(server);
        }
        // A former primary gets a moment to answer the calls that it has.
        if (lane.quietNanos() > SLOW_NANOS && !routes.isPrimary(server)) {
            lanes.remove(server);
            lane.close(new NotSentException(server + " is no longer a primary", null));
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        lines.close();
        lanes.values().forEach(lane -> lane.close(Failures.closed()));
        threads.shutdownNow();
        try {
            threads.awaitTermination(1, SECONDS); // Not longer: nothing can stop a name lookup or a TCP connect.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(null, work, "baton-jedis", 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
