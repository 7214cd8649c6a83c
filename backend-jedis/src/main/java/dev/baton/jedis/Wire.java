package dev.baton.jedis;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.util.IOUtils;
import redis.clients.jedis.util.RedisInputStream;
import redis.clients.jedis.util.RedisOutputStream;

/**
 * Jedis's protocol on one socket. One thread may write while another reads, and any may close it, even as it connects.
 *
 * <p>Jedis's {@code Connection} allows none of that. Its close flushes, and so can block or repeat bytes, and its next
 * write silently reconnects, without AUTH or SELECT.
 */
final class Wire implements AutoCloseable {
    private static final int DEFAULT_TIMEOUT_MILLIS = 5_000;

    private record Streams(Socket socket, RedisInputStream in, RedisOutputStream out) {}

    private final int maxTimeoutMillis;
    private volatile int timeoutMillis;
    private volatile @Nullable Streams streams;
    private volatile @Nullable Socket owned;
    private volatile boolean closed;

    Wire() {
        this(Integer.MAX_VALUE);
    }

    /** Creates one that waits no longer than this, whatever the server's settings allow. */
    Wire(int maxTimeoutMillis) {
        this.maxTimeoutMillis = maxTimeoutMillis;
    }

    int limit(long millis) {
        return (int) Math.max(1, Math.min(millis, maxTimeoutMillis));
    }

    /** Sets the socket that {@link #close} closes. Under TLS it is the plain one, whose close never blocks. */
    void own(Socket socket) throws IOException {
        owned = socket;
        if (closed) {
            socket.close();
            throw new SocketException("Socket closed");
        }
    }

    /** Starts to use a connected socket, whose read timeout becomes this wire's. */
    void attach(Socket socket) throws IOException {
        timeoutMillis = limit(socket.getSoTimeout() > 0 ? socket.getSoTimeout() : DEFAULT_TIMEOUT_MILLIS);
        socket.setSoTimeout(timeoutMillis);
        streams = new Streams(
                socket, new RedisInputStream(socket.getInputStream()), new RedisOutputStream(socket.getOutputStream()));
    }

    int timeoutMillis() {
        return timeoutMillis;
    }

    /** Makes reads wait until the wire is closed. */
    void neverTimeOut() throws IOException {
        streams().socket.setSoTimeout(0);
    }

    void write(CommandArguments command) {
        Protocol.sendCommand(streams().out, command);
    }

    void flush() throws IOException {
        streams().out.flush();
    }

    /** Returns whether something to read arrives within this time. */
    boolean await(int millis) throws IOException {
        streams().socket.setSoTimeout(millis);
        try {
            streams().in.peek(Protocol.ASTERISK_BYTE);
            return true;
        } catch (JedisConnectionException e) {
            if (e.getCause() instanceof SocketTimeoutException) {
                return false;
            }
            throw e;
        } finally {
            streams().socket.setSoTimeout(timeoutMillis);
        }
    }

    /** Reads a reply or a push. An error reply is thrown as a {@code JedisDataException}. */
    @SuppressWarnings("deprecation") // Its replacement is experimental, and Jedis 6 lacks it.
    Object read() {
        return Protocol.read(streams().in);
    }

    /** Reads a reply. A wrapped client's connection may also carry pushes, such as cache invalidations. */
    Object readReply() {
        while (streams().in.peek(Protocol.GREATER_THAN_BYTE)) {
            read();
        }
        return read();
    }

    Object ask(CommandArguments command) throws IOException {
        write(command);
        flush();
        return readReply();
    }

    private Streams streams() {
        return requireNonNull(streams);
    }

    @Override
    public void close() {
        closed = true;
        IOUtils.closeQuietly(owned);
    }
}
