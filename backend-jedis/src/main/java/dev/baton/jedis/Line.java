package dev.baton.jedis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.util.IOUtils;

/**
 * A Jedis connection that any thread may close, at any time and for good.
 *
 * <p>Jedis's own close flushes, and so can block or send a call that was given up. And its next write reconnects in
 * silence, without AUTH or SELECT.
 */
final class Line implements AutoCloseable {
    private static final int DEFAULT_TIMEOUT_MILLIS = 5_000;

    private final int maxTimeoutMillis;
    private volatile int timeoutMillis;
    private volatile @Nullable Connection connection;
    private volatile @Nullable AutoCloseable socket;
    private volatile boolean closed;

    /** Creates one that waits no longer than this, whatever the server's settings allow. */
    Line(int maxTimeoutMillis) {
        this.maxTimeoutMillis = maxTimeoutMillis;
        timeoutMillis = maxTimeoutMillis;
    }

    void connect(Server server) throws Exception {
        ensureOpen();
        Connection fresh = server.connect(this);
        connection = fresh;
        setTimeout(limit(fresh.getSoTimeout() > 0 ? fresh.getSoTimeout() : DEFAULT_TIMEOUT_MILLIS));
    }

    /** Sets what {@link #close} closes. */
    void own(AutoCloseable socket) {
        this.socket = socket;
        if (closed) {
            close();
        }
        ensureOpen();
    }

    int limit(long millis) {
        return (int) Math.max(1, Math.min(millis, maxTimeoutMillis));
    }

    void setTimeout(int millis) {
        timeoutMillis = millis;
        requireNonNull(connection).setSoTimeout(millis);
    }

    int timeoutMillis() {
        return timeoutMillis;
    }

    /** Returns whether a wait of this length is past the timeout. The socket enforces that for reads only. */
    boolean isOverdue(long nanos) {
        return nanos > MILLISECONDS.toNanos(timeoutMillis);
    }

    void write(Command command, List<byte[]> words) {
        ensureOpen();
        // Jedis asks for the name after it would have reconnected, so this check leaves no gap for a close.
        CommandArguments arguments = new CommandArguments(() -> {
            ensureOpen();
            return command.getRaw();
        });
        words.forEach(word -> arguments.add((Rawable) () -> word));
        requireNonNull(connection).sendCommand(arguments);
    }

    void flush() {
        requireNonNull(connection).getMany(0);
    }

    /** Reads a reply or a message. An error reply is thrown as a {@code JedisDataException}. */
    Object read() {
        return requireNonNull(connection).getUnflushedObject();
    }

    Object ask(Command command, String... words) {
        write(command, Arrays.stream(words).map(word -> word.getBytes(UTF_8)).toList());
        flush();
        return read();
    }

    boolean isClosed() {
        return closed;
    }

    private void ensureOpen() {
        if (closed) {
            throw new JedisConnectionException("The connection is closed");
        }
    }

    @Override
    public void close() {
        closed = true;
        IOUtils.closeQuietly(socket);
    }
}
