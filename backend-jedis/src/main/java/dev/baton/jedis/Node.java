package dev.baton.jedis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.spi.MaybeSentException;
import dev.baton.spi.NotSentException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * The calls to one server, pipelined on one connection.
 *
 * <p>A reader thread always waits on the socket. So it completes a call with no hand-off, and sees at once when an idle
 * connection dies. A caller who finds nothing in flight writes a small call itself: the socket's buffer is then empty,
 * so that cannot block. All other calls gather for the writer thread, which also connects.
 *
 * <p>A call is written at most once. While it is {@code waiting} it is not sent, and once {@code inFlight} it may be.
 * Futures complete outside the lock, since they may call back.
 */
final class Node {
    private static final int DIRECT_BYTES = 8 * 1024;
    private static final int BATCH_BYTES = 64 * 1024;
    private static final long REDIAL_NANOS = MILLISECONDS.toNanos(20);
    /** Firewalls forget idle connections without telling either end, so those are closed first. */
    private static final long IDLE_NANOS = SECONDS.toNanos(60);

    /** Hears what a node cannot settle by itself. */
    interface Listener {
        void errorReply(Server server, Call call, JedisDataException error);

        void suspect(Server server);
    }

    private final Server server;
    private final Listener listener;
    private final Threads threads;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition writable = lock.newCondition();

    // Guarded by the lock.
    private final Queue<Call> waiting = new ArrayDeque<>();
    private final Queue<Call> inFlight = new ArrayDeque<>();
    private @Nullable Wire wire;
    private boolean connected;
    private boolean draining;
    private boolean writing;
    private boolean closed;
    private long lastProgress = System.nanoTime();

    Node(Server server, Listener listener, Threads threads) {
        this.server = server;
        this.listener = listener;
        this.threads = threads;
    }

    Node start() {
        threads.start("writer-" + server, this::writeUntilClosed);
        return this;
    }

    /** Takes the call, unless this node is closed. */
    boolean send(Call call) {
        Wire direct;
        lock.lock();
        try {
            if (closed) {
                return false;
            }
            boolean idle = isIdle();
            if (idle) {
                lastProgress = System.nanoTime();
            }
            direct = wire;
            if (!idle || direct == null || !connected || writing || call.bytes() > DIRECT_BYTES) {
                waiting.add(call);
                wakeWriter();
                return true;
            }
            writing = true;
            inFlight.add(call);
        } finally {
            lock.unlock();
        }
        write(direct, List.of(call));
        return true;
    }

    private boolean isIdle() {
        return waiting.isEmpty() && inFlight.isEmpty();
    }

    private boolean writerHasWork() {
        return closed || (!waiting.isEmpty() && !writing && !draining);
    }

    private void wakeWriter() {
        if (writerHasWork()) {
            writable.signal();
        }
    }

    private void writeUntilClosed() {
        while (true) {
            List<Call> batch = new ArrayList<>();
            Wire current;
            lock.lock();
            try {
                while (!writerHasWork()) {
                    writable.awaitUninterruptibly();
                }
                if (closed) {
                    return;
                }
                if (wire == null) {
                    wire = new Wire();
                } else {
                    for (long bytes = 0; bytes < BATCH_BYTES && !waiting.isEmpty(); ) {
                        bytes += waiting.element().bytes();
                        batch.add(waiting.remove());
                    }
                    inFlight.addAll(batch);
                    writing = true;
                }
                current = wire;
            } finally {
                lock.unlock();
            }
            if (batch.isEmpty()) {
                connect(current);
            } else {
                write(current, batch);
            }
        }
    }

    private void connect(Wire fresh) {
        try {
            server.connect(fresh);
            fresh.neverTimeOut();
            lock.lock();
            try {
                connected = wire == fresh;
                lastProgress = System.nanoTime();
            } finally {
                lock.unlock();
            }
            threads.start("reader-" + server, () -> readUntilLost(fresh));
        } catch (Throwable e) {
            drop(fresh, e);
            LockSupport.parkNanos(REDIAL_NANOS);
        }
    }

    private void write(Wire current, List<Call> batch) {
        try {
            for (Call call : batch) {
                if (call.asking()) {
                    current.write(new CommandArguments(Command.ASKING));
                }
                current.write(call.command());
            }
            current.flush();
        } catch (Throwable e) {
            drop(current, e);
        }
        lock.lock();
        try {
            writing = false;
            wakeWriter();
        } finally {
            lock.unlock();
        }
    }

    private void readUntilLost(Wire current) {
        try {
            while (true) {
                readReply(current);
            }
        } catch (Throwable e) {
            drop(current, e);
        }
    }

    @SuppressWarnings("unchecked") // Jedis reads an array as a list of Long and byte[], as the SPI wants it.
    private void readReply(Wire current) throws IOException {
        Object reply = replyOrError(current);
        if (oldestInFlight(current).asking()) {
            Object asked = reply;
            reply = replyOrError(current);
            if (asked instanceof JedisDataException && reply instanceof JedisDataException) {
                reply = asked;
            }
        }
        boolean stale = reply instanceof JedisDataException error && callsForNewConnection(error);
        Call call;
        boolean drained;
        lock.lock();
        try {
            call = oldestInFlight(current);
            inFlight.remove();
            lastProgress = System.nanoTime();
            draining |= stale;
            drained = draining && inFlight.isEmpty();
            if (drained) {
                disconnect();
            }
        } finally {
            lock.unlock();
        }
        if (drained) {
            current.close();
            listener.suspect(server);
        }
        if (reply instanceof List<?> values) {
            call.reply().complete((List<Object>) values);
        } else if (reply instanceof JedisDataException error) {
            listener.errorReply(server, call, error);
        } else {
            call.fail(new MaybeSentException(server + " answered a script with something other than an array", null));
        }
    }

    private static Object replyOrError(Wire current) {
        try {
            return current.readReply();
        } catch (JedisDataException error) {
            return error;
        }
    }

    /** The host name may now lead to a new primary, and the credentials may be new. */
    private static boolean callsForNewConnection(JedisDataException error) {
        String text = Failures.reason(error);
        // Redis 6.2 puts a script's READONLY in the middle of a longer error.
        return text.startsWith("READONLY") || text.contains("-READONLY ") || text.startsWith("NOAUTH");
    }

    private Call oldestInFlight(Wire current) throws IOException {
        lock.lock();
        try {
            if (wire != current || inFlight.isEmpty()) {
                throw new IOException("A reply came for no call");
            }
            return inFlight.element();
        } finally {
            lock.unlock();
        }
    }

    private void disconnect() {
        wire = null;
        connected = false;
        draining = false;
        wakeWriter();
    }

    /** Gives up a connection, and fails the calls that depended on it. */
    private void drop(Wire lost, Throwable cause) {
        List<Call> sent = List.of();
        List<Call> unsent = List.of();
        boolean wasConnected;
        lock.lock();
        try {
            wasConnected = connected;
            if (wire == lost) {
                sent = takeAll(inFlight);
                if (!connected || !sent.isEmpty()) { // Otherwise it died while idle, and the next one will do.
                    unsent = takeAll(waiting);
                }
                disconnect();
            }
        } finally {
            lock.unlock();
        }
        lost.close();
        if (sent.isEmpty() && unsent.isEmpty()) {
            return;
        }
        listener.suspect(server);
        String message = "Lost the connection to " + server + ": " + Failures.reason(cause);
        fail(sent, new MaybeSentException(message, cause));
        fail(unsent, wasConnected ? new NotSentException(message, cause) : Failures.beforeSending(server, cause));
    }

    /** Gives up a connection that has been silent too long, and returns for how long calls have been waiting on it. */
    long check() {
        Wire overdue = null;
        long quiet;
        boolean idle;
        lock.lock();
        try {
            quiet = quietNanos();
            idle = isIdle();
            if (wire != null && connected && quiet > (idle ? IDLE_NANOS : MILLISECONDS.toNanos(wire.timeoutMillis()))) {
                overdue = wire;
                if (idle) {
                    disconnect();
                }
            }
        } finally {
            lock.unlock();
        }
        if (overdue != null) {
            drop(overdue, new SocketTimeoutException("No reply for " + overdue.timeoutMillis() + " ms"));
        }
        return idle ? 0 : quiet;
    }

    /** Returns the time since the last reply, or since the call that ended an idle spell. */
    long quietNanos() {
        lock.lock();
        try {
            return System.nanoTime() - lastProgress;
        } finally {
            lock.unlock();
        }
    }

    void close(String reason) {
        List<Call> sent;
        List<Call> unsent;
        Wire last;
        lock.lock();
        try {
            closed = true;
            sent = takeAll(inFlight);
            unsent = takeAll(waiting);
            last = wire;
            disconnect();
        } finally {
            lock.unlock();
        }
        if (last != null) {
            last.close();
        }
        fail(sent, new MaybeSentException(reason, null));
        fail(unsent, new NotSentException(reason, null));
    }

    private static List<Call> takeAll(Queue<Call> calls) {
        List<Call> taken = List.copyOf(calls);
        calls.clear();
        return taken;
    }

    private static void fail(List<Call> calls, RuntimeException failure) {
        calls.forEach(call -> call.fail(failure));
    }
}
