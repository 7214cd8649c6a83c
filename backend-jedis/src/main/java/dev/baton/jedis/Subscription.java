package dev.baton.jedis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.spi.MaybeSentException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Protocol.ResponseKeyword;
import redis.clients.jedis.exceptions.JedisDataException;

/** Listens to one channel on a connection and a thread of its own, and subscribes anew whenever that is lost. */
final class Subscription implements Runnable {
    private static final int HEARTBEAT_MILLIS = 1_000;
    private static final int RETRY_MILLIS = 250;

    final CompletableFuture<@Nullable Void> confirmed = new CompletableFuture<>();

    private final byte[] channel;
    private final Consumer<byte[]> listener;
    private final Routes routes;
    private final Consumer<Server> suspect;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile Wire wire = new Wire();

    Subscription(byte[] channel, Consumer<byte[]> listener, Routes routes, Consumer<Server> suspect) {
        this.channel = channel;
        this.listener = listener;
        this.routes = routes;
        this.suspect = suspect;
    }

    @Override
    public void run() {
        try {
            do {
                attempt();
            } while (!confirmed.isCompletedExceptionally() && !closed.await(RETRY_MILLIS, MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void attempt() {
        Server server = requireNonNull(routes.primary(channel));
        boolean sent = false;
        try (Wire current = new Wire()) {
            wire = current;
            if (closed.getCount() == 0) {
                throw Failures.closed();
            }
            server.connect(current);
            sent = true;
            listen(current, server);
        } catch (Exception e) {
            if (!(e instanceof JedisDataException)) {
                suspect.accept(server);
            }
            confirmed.completeExceptionally(
                    sent && !(e instanceof JedisDataException)
                            ? new MaybeSentException("Lost the connection to " + server + ": " + Failures.reason(e), e)
                            : Failures.beforeSending(server, e));
        }
    }

    /** The heartbeat is the same SUBSCRIBE again, which changes nothing and needs no further permission. */
    private void listen(Wire current, Server server) throws IOException {
        do {
            current.write(new CommandArguments(Command.SUBSCRIBE).add(channel));
            current.flush();
            do {
                receive(current.read());
            } while (routes.isPrimary(server) && current.await(HEARTBEAT_MILLIS));
        } while (routes.isPrimary(server));
    }

    private void receive(Object push) {
        List<?> parts = (List<?>) push;
        byte[] kind = (byte[]) parts.get(0);
        if (Arrays.equals(kind, ResponseKeyword.SUBSCRIBE.getRaw())) {
            confirmed.complete(null);
        } else if (Arrays.equals(kind, ResponseKeyword.MESSAGE.getRaw())) {
            listener.accept((byte[]) parts.get(2));
        }
    }

    void close() {
        closed.countDown();
        wire.close();
    }
}
