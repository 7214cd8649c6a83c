package dev.baton.jedis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.routing.Command;
import dev.baton.routing.Connection;
import dev.baton.spi.ServerErrorException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.IOUtils;
import redis.clients.jedis.util.RedisOutputStream;

/**
 * A Jedis connection as a pipeline that many threads share. One thread reads the replies. Another writes the calls that
 * have gathered, with one flush for all. A small call on an idle connection cannot block, so its caller writes it.
 *
 * <p>Calls go straight to the socket. Jedis's own way to send would reopen a closed socket without {@code AUTH} or {@code
 * SELECT}, and after a failed write it would take bytes out of the reply that is being read.
 */
final class JedisConnection implements Connection {
    private static final int SMALL = 4096;

    /** A flush of this many calls shows that many threads are calling. */
    private static final int CALLS_OF_A_BUSY_FLUSH = 3;

    private static final byte[] MESSAGE = "message".getBytes(US_ASCII);

    private record Call(Command command, CompletableFuture<List<Object>> reply) {}

    private final redis.clients.jedis.Connection jedis;
    private final RedisOutputStream output;
    private final AutoCloseable socket;
    private final Queue<Call> unsent = new ConcurrentLinkedQueue<>();
    private final Queue<CompletableFuture<List<Object>>> unanswered = new ConcurrentLinkedQueue<>();
    private final ReentrantLock writing = new ReentrantLock();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final Thread writer = new Thread(this::writeCalls, "baton-jedis-writer");
    private volatile @Nullable Consumer<byte[]> listener;

    /** Jedis's own close flushes, which can block or send a call that was given up. So {@code socket} is closed. */
    JedisConnection(redis.clients.jedis.Connection jedis, OutputStream output, AutoCloseable socket) {
        this.jedis = jedis;
        this.output = new RedisOutputStream(output);
        this.socket = socket;
        jedis.setSoTimeout(0);
        for (Thread thread : List.of(writer, new Thread(this::readReplies, "baton-jedis-reader"))) {
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public CompletableFuture<List<Object>> send(Command command) {
        Call call = new Call(command, new CompletableFuture<>());
        if (!writeIfIdle(call)) {
            unsent.add(call);
            LockSupport.unpark(writer);
        }
        return call.reply;
    }

    private boolean writeIfIdle(Call call) {
        if (!unanswered.isEmpty() || !unsent.isEmpty() || !isSmall(call.command) || !writing.tryLock()) {
            return false;
        }
        try {
            if (!unanswered.isEmpty()) {
                return false;
            }
            write(call);
            output.flush();
        } catch (IOException | RuntimeException lost) {
            close();
        } finally {
            writing.unlock();
        }
        return true;
    }

    private static boolean isSmall(Command command) {
        long size = 0;
        for (byte[] word : command.arguments()) {
            size += word.length + 8;
        }
        return size < SMALL;
    }

    @SuppressWarnings("ThreadPriorityCheck") // the callers that are about to send may need this core
    private void writeCalls() {
        int written = 0;
        while (!ended.isDone()) {
            if (unsent.isEmpty()) {
                LockSupport.park(this);
                continue;
            }
            if (written >= CALLS_OF_A_BUSY_FLUSH) {
                // Replies wake their callers in a burst. A flush for each few of those costs both sides more than this.
                Thread.yield();
            }
            written = 0;
            writing.lock();
            try {
                for (Call call = unsent.poll(); call != null; call = unsent.poll()) {
                    write(call);
                    written++;
                }
                output.flush();
            } catch (IOException | RuntimeException lost) {
                close();
            } finally {
                writing.unlock();
            }
        }
    }

    private void write(Call call) {
        if (call.command.asking()) {
            write(new Call(new Command("ASKING", List.of(), false), new CompletableFuture<>()));
        }
        if (ended.isDone()) {
            throw new JedisConnectionException("The connection is closed");
        }
        CommandArguments arguments =
                new CommandArguments(() -> call.command.name().getBytes(US_ASCII));
        call.command.arguments().forEach(word -> arguments.add((Rawable) () -> word));
        unanswered.add(call.reply);
        Protocol.sendCommand(output, arguments);
    }

    private void readReplies() {
        try {
            while (!ended.isDone()) {
                readReply();
            }
        } catch (RuntimeException lost) {
            // Closing fails the calls that are left.
        } finally {
            close();
        }
    }

    @SuppressWarnings("unchecked")
    private void readReply() {
        Object value;
        try {
            value = jedis.getUnflushedObject();
        } catch (JedisDataException error) {
            unanswered
                    .remove()
                    .completeExceptionally(new ServerErrorException(String.valueOf(error.getMessage()), null));
            return;
        }
        List<Object> reply = value instanceof List<?> list ? (List<Object>) list : Collections.singletonList(value);
        Consumer<byte[]> subscriber = listener;
        if (subscriber != null && reply.size() == 3 && Arrays.equals(MESSAGE, (byte[]) reply.get(0))) {
            subscriber.accept((byte[]) reply.get(2));
        } else {
            unanswered.remove().complete(reply);
        }
    }

    @Override
    public CompletableFuture<?> subscribe(String channel, Consumer<byte[]> subscriber) {
        listener = subscriber;
        return send(new Command("SUBSCRIBE", List.of(channel.getBytes(US_ASCII)), false));
    }

    @Override
    public void onLost(Runnable action) {
        ended.thenRun(action);
    }

    @Override
    public void close() {
        if (ended.complete(true)) {
            IOUtils.closeQuietly(socket);
            LockSupport.unpark(writer);
        }
    }
}
