package dev.baton.jedis;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.spi.NotSentException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * The calls to one server, on one connection and one thread.
 *
 * <p>Jedis blocks, and does not pipeline by itself. So callers only join a queue. The thread writes all that it finds
 * there as one pipeline and reads the replies, while the next pipeline gathers. A lone call never waits, and a dead
 * server holds up only its own lane. A call is written at most once.
 */
final class Lane {
    private static final int MAX_PIPELINE = 1_000;
    private static final long REDIAL_MILLIS = 20;
    /** Firewalls forget idle connections without telling either end, so those are closed first. */
    private static final long IDLE_SECONDS = 60;

    /** Hears what a lane cannot settle by itself. */
    interface Listener {
        void errorReply(Call call, JedisDataException error);

        void suspect(Server server);
    }

    /** What the lane's thread runs. */
    final FutureTask<@Nullable Void> work = new FutureTask<>(this::serveUntilClosed, null);

    private final Server server;
    private final Lines lines;
    private final Listener listener;
    private final BlockingQueue<Call> waiting = new LinkedBlockingQueue<>();
    private final Queue<Call> pipeline = new ArrayDeque<>();
    private volatile @Nullable Line line;
    private volatile @Nullable NotSentException closed;
    private volatile long lastProgress = System.nanoTime();
    private volatile boolean busy;
    private volatile boolean connected;

    Lane(Server server, Lines lines, Listener listener) {
        this.server = server;
        this.lines = lines;
        this.listener = listener;
    }

    void send(Call call) {
        waiting.add(call);
        NotSentException reason = closed;
        if (reason != null) {
            failAll(waiting, reason);
        }
    }

    private void serveUntilClosed() {
        while (closed == null) {
            try {
                serve(waiting.poll(IDLE_SECONDS, SECONDS));
            } catch (InterruptedException e) {
                // The loop's condition tells whether this came from close.
            }
        }
    }

    private void serve(@Nullable Call first) throws InterruptedException {
        if (first == null) {
            hangUp();
            return;
        }
        lastProgress = System.nanoTime();
        busy = true;
        pipeline.add(first);
        boolean sent = false;
        try {
            Line current = connection();
            waiting.drainTo(pipeline, MAX_PIPELINE);
            sent = true;
            exchange(current);
            busy = false;
        } catch (Throwable e) {
            hangUp();
            busy = false;
            listener.suspect(server);
            if (sent) {
                failAll(pipeline, Failures.afterSending(server, e));
            } else {
                waiting.drainTo(pipeline);
                failAll(pipeline, Failures.beforeSending(server, e));
                Thread.sleep(REDIAL_MILLIS);
            }
        }
    }

    private Line connection() throws Exception {
        Line current = line;
        if (current == null || current.isClosed()) {
            connected = false;
            current = lines.forCalls();
            line = current;
            if (closed != null) {
                current.close();
            }
            current.connect(server);
            lastProgress = System.nanoTime();
            connected = true;
        }
        return current;
    }

    @SuppressWarnings("unchecked") // Jedis reads an array as a list of Long and byte[], as the SPI wants it.
    private void exchange(Line current) {
        for (Call call : pipeline) {
            if (call.asking()) {
                current.write(Command.ASKING, List.of());
            }
            current.write(call.command(), call.words());
            lastProgress = System.nanoTime();
        }
        current.flush();
        boolean stale = false;
        for (Call call; (call = pipeline.peek()) != null; pipeline.remove()) {
            Object asked = call.asking() ? replyOrError(current) : null;
            Object reply = replyOrError(current);
            lastProgress = System.nanoTime();
            if (reply instanceof JedisDataException error) {
                stale |= callsForNewConnection(error);
                listener.errorReply(call, asked instanceof JedisDataException refusal ? refusal : error);
            } else {
                call.reply().complete((List<Object>) reply);
            }
        }
        if (stale) {
            hangUp();
            listener.suspect(server);
        }
    }

    private static Object replyOrError(Line current) {
        try {
            return current.read();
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

    /** Returns the time since the last sign of life, or since the call that ended an idle spell. */
    long quietNanos() {
        return System.nanoTime() - lastProgress;
    }

    /** Gives up a connection that is stuck in a write, and returns for how long calls have been waiting in vain. */
    long check() {
        long stuck = busy ? quietNanos() : 0;
        Line current = line;
        if (connected && current != null && current.isOverdue(stuck / 2)) { // A stuck read has timed out by now.
            current.close();
        }
        return stuck;
    }

    void close(NotSentException reason) {
        closed = reason;
        hangUp();
        failAll(waiting, reason);
        work.cancel(true);
    }

    private void hangUp() {
        Line current = line;
        if (current != null) {
            current.close();
        }
    }

    private static void failAll(Queue<Call> calls, RuntimeException failure) {
        for (Call call; (call = calls.poll()) != null; ) {
            call.fail(failure);
        }
    }
}
