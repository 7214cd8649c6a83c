package dev.baton.routing.internal;

import dev.baton.Credentials;
import dev.baton.routing.Command;
import dev.baton.routing.Connection;
import dev.baton.spi.MaybeSentException;
import dev.baton.spi.NotSentException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection and its unanswered calls, all of which fail when it is lost, closed, or silent for too long. */
final class MonitoredConnection {
    private record Call(CompletableFuture<?> reply, long sentAt, Duration blocks) {}

    private static final AtomicLong NUMBERS = new AtomicLong();

    /** No other connection has the same. */
    final long number = NUMBERS.incrementAndGet();

    private final String server;
    private final Connection connection;
    private final Duration timeout;
    private final BackendThreads threads;
    private final Queue<Call> unanswered = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    /** When a command that blocks was last answered. The server could not start on the next before then. */
    private volatile long unblockedAt = System.nanoTime();

    private final AtomicBoolean loginOutdated = new AtomicBoolean();
    private volatile @Nullable Credentials login;
    private volatile boolean subscribed;
    private volatile boolean retired;
    private volatile @Nullable Future<?> watch;

    MonitoredConnection(String server, Connection connection, Duration timeout, BackendThreads threads) {
        this.server = server;
        this.connection = connection;
        this.timeout = timeout;
        this.threads = threads;
        watchForSilence();
        connection.onLost(() -> close("was lost"));
    }

    boolean takesCalls() {
        return !retired && !closed.get();
    }

    boolean isClosed() {
        return closed.get();
    }

    CompletableFuture<List<Object>> send(Command command) {
        return send(command, Duration.ZERO);
    }

    /** Sends a command that the server may hold for as long as {@code blocks}. */
    CompletableFuture<List<Object>> send(Command command, Duration blocks) {
        return track(() -> connection.send(command), blocks);
    }

    CompletableFuture<?> subscribe(String channel, Consumer<byte[]> listener) {
        subscribed = true;
        return track(() -> connection.subscribe(channel, listener), Duration.ZERO);
    }

    private <T> CompletableFuture<T> track(Supplier<CompletableFuture<T>> send, Duration blocks) {
        CompletableFuture<T> reply = new CompletableFuture<>();
        Call call = new Call(reply, System.nanoTime(), blocks);
        // Queued before the check, so that either this thread or the one that closes fails the call.
        unanswered.add(call);
        if (closed.get()) {
            return CompletableFuture.failedFuture(
                    new NotSentException("The connection to " + server + " has ended", null));
        }
        CompletableFuture<T> sent;
        try {
            sent = send.get();
        } catch (RuntimeException e) {
            sent = CompletableFuture.failedFuture(e);
        }
        sent.whenComplete((value, failure) -> {
            if (!blocks.isZero()) {
                unblockedAt = System.nanoTime();
            }
            unanswered.remove(call);
            if (failure == null) {
                reply.complete(value);
            } else {
                RuntimeException translated = Failures.afterSending(server, failure);
                if (needsNewConnection(translated)) {
                    retired = true;
                }
                reply.completeExceptionally(translated);
            }
            if (retired && unanswered.isEmpty()) {
                close();
            }
        });
        return reply;
    }

    /** The host name may lead to a new primary by now, and a new login gets fresh credentials. */
    private static boolean needsNewConnection(RuntimeException failure) {
        String error = Failures.reply(failure);
        return failure instanceof MaybeSentException
                // Redis 6.2 puts a script's name before the code.
                || error.contains("READONLY ")
                || error.startsWith("MASTERDOWN")
                || Failures.isLoggedOut(failure);
    }

    /** Takes no more calls, and closes once those that it has are answered. */
    void retire() {
        retired = true;
        if (unanswered.isEmpty()) {
            close();
        }
    }

    void loggedIn(Credentials credentials) {
        login = credentials;
    }

    /** Logs in with these credentials if it has used others. If the server refuses them, the old login stays. */
    void logInAgain(Credentials present) {
        Credentials used = login;
        if (used == null
                || !takesCalls()
                || (used.user().equals(present.user()) && used.password().equals(present.password()))) {
            return;
        }
        if (subscribed) {
            // RESP2 allows no AUTH on a subscribed connection.
            loginOutdated.set(true);
        } else {
            send(Commands.auth(present)).thenRun(() -> loggedIn(present));
        }
    }

    /** Returns true once after each {@link #logInAgain} that a subscribed connection could not carry out. */
    boolean takeLoginOutdated() {
        return loginOutdated.getAndSet(false);
    }

    private void watchForSilence() {
        Call oldest = unanswered.peek();
        long left = timeout.toNanos() - (oldest == null ? 0 : silence(oldest));
        if (left <= 0) {
            close("gave no reply for " + timeout.toMillis() + " ms");
        } else if (!closed.get()) {
            watch = threads.after(Duration.ofNanos(Math.min(left, timeout.toNanos())), this::watchForSilence);
        }
    }

    private long silence(Call oldest) {
        long now = System.nanoTime();
        return Math.min(now - oldest.sentAt(), now - unblockedAt)
                - oldest.blocks().toNanos();
    }

    void close() {
        close("was closed");
    }

    private void close(String reason) {
        if (closed.getAndSet(true)) {
            return;
        }
        Future<?> pending = watch;
        if (pending != null) {
            pending.cancel(false);
        }
        // The calls fail first, since closing makes the driver fail them with a vaguer reason.
        for (Call call = unanswered.poll(); call != null; call = unanswered.poll()) {
            call.reply()
                    .completeExceptionally(new MaybeSentException("The connection to " + server + " " + reason, null));
        }
        connection.close();
    }
}
