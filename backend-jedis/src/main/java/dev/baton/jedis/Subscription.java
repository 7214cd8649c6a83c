package dev.baton.jedis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Protocol.ResponseKeyword;
import redis.clients.jedis.exceptions.JedisDataException;

/** Listens to one channel on a connection and a thread of its own, and subscribes anew whenever that is lost. */
final class Subscription implements Runnable {
    private static final int HEARTBEAT_MILLIS = 1_000;
    private static final int RETRY_MILLIS = 250;

    private record Listening(Server server, Line line) {}

    final CompletableFuture<@Nullable Void> confirmed = new CompletableFuture<>();

    private final byte[] channel;
    private final Consumer<byte[]> listener;
    private final Routes routes;
    private final Lines lines;
    private final Consumer<Server> suspect;
    private volatile @Nullable Listening listening;
    private long lastHeartbeat = System.nanoTime();

    Subscription(byte[] channel, Consumer<byte[]> listener, Routes routes, Lines lines, Consumer<Server> suspect) {
        this.channel = channel;
        this.listener = listener;
        this.routes = routes;
        this.lines = lines;
        this.suspect = suspect;
    }

    @Override
    public void run() {
        try {
            for (listen(); !confirmed.isCompletedExceptionally(); listen()) {
                Thread.sleep(RETRY_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void listen() {
        Server server = requireNonNull(routes.primary(channel));
        boolean sent = false;
        try (Line line = lines.forCalls()) {
            line.connect(server);
            sent = true;
            subscribe(line);
            line.read();
            line.setTimeout(line.timeoutMillis() + 2 * HEARTBEAT_MILLIS);
            listening = new Listening(server, line);
            confirmed.complete(null);
            while (true) {
                List<?> push = (List<?>) line.read();
                if (Arrays.equals((byte[]) push.get(0), ResponseKeyword.MESSAGE.getRaw())) {
                    listener.accept((byte[]) push.get(2));
                }
            }
        } catch (Exception e) {
            listening = null;
            if (!(e instanceof JedisDataException)) {
                suspect.accept(server);
            }
            confirmed.completeExceptionally(
                    sent ? Failures.afterSending(server, e) : Failures.beforeSending(server, e));
        }
    }

    /** Leaves a former primary, and sends a heartbeat: the same SUBSCRIBE, which needs no further permission. */
    void check() {
        Listening current = listening;
        if (current == null) {
            return;
        }
        if (!routes.isPrimary(current.server)) {
            current.line.close();
        } else if (System.nanoTime() - lastHeartbeat > MILLISECONDS.toNanos(HEARTBEAT_MILLIS)) {
            lastHeartbeat = System.nanoTime();
            try {
                subscribe(current.line);
            } catch (RuntimeException e) {
                current.line.close();
            }
        }
    }

    private void subscribe(Line line) {
        line.write(Command.SUBSCRIBE, List.of(channel));
        line.flush();
    }
}
