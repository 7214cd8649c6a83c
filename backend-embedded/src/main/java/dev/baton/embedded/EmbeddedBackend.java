package dev.baton.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.lua.Script;
import dev.baton.spi.Administrator;
import dev.baton.spi.Backend;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ReplicaWaiter;
import dev.baton.spi.ServerErrorException;
import dev.baton.spi.Subscriber;
import dev.baton.spi.internal.SimulatedTime;
import dev.baton.spi.internal.WatchedTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client of an {@link EmbeddedServer}. A script runs on the calling thread, and its reply and messages have been
 * delivered when the call returns. So all that a timer does is done before the clock moves on.
 */
final class EmbeddedBackend
        implements Backend, Subscriber, Administrator, ReplicaWaiter, MultiSlotCaller, SimulatedTime {
    private static final String PROCESS = "run_id:embedded\r\n";

    private final EmbeddedInstance instance;
    private final EmbeddedServer server;
    private final Interpreter interpreter = Interpreter.open();
    private final Map<String, Consumer<byte[]>> channels = new ConcurrentHashMap<>();
    private volatile LongSupplier timers = () -> Long.MAX_VALUE;
    private volatile Runnable onClockMoved = () -> {};
    private volatile boolean closed;

    EmbeddedBackend(EmbeddedInstance instance) {
        this.instance = instance;
        server = instance.server;
        server.clients.add(this);
    }

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        List<Runnable> messages = new ArrayList<>();
        server.running.lock();
        try {
            String source = server.scripts.get(digest);
            if (closed) {
                return refusal();
            } else if (server.failing) {
                throw Commands.error("OUTAGE The embedded server was told to fail");
            } else if (instance.isCutOff()) {
                throw Commands.error("OUTAGE This instance was cut off from the embedded server");
            } else if (source == null) {
                throw Commands.error("NOSCRIPT No matching script. Please use EVAL.");
            }
            server.store.setTime(server.clock.micros());
            Commands commands =
                    new Commands(server.store, PROCESS, (channel, message) -> publish(channel, message, messages));
            return CompletableFuture.completedFuture(interpreter.run(digest, source, keys, args, commands));
        } catch (ServerErrorException e) {
            return CompletableFuture.failedFuture(e);
        } finally {
            server.running.unlock();
            messages.forEach(Runnable::run);
        }
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        String digest = Script.digestOf(source);
        server.scripts.put(digest, source);
        return evalSha(digest, keys, args);
    }

    /** This server has no replicas. */
    @Override
    public CompletableFuture<List<Object>> evalAndWait(
            String source, List<byte[]> keys, List<byte[]> args, int replicas, Duration timeout) {
        return eval(source, keys, args)
                .thenApply(reply -> Stream.concat(reply.stream(), Stream.of(0L)).toList());
    }

    @Override
    public CompletableFuture<List<String>> primaries() {
        return closed ? refusal() : completedFuture(List.of("embedded"));
    }

    @Override
    public CompletableFuture<List<Object>> command(String primary, List<String> words) {
        try {
            return closed ? refusal() : completedFuture(server.administer(words));
        } catch (ServerErrorException e) {
            return failedFuture(e);
        }
    }

    @Override
    public OptionalLong connectionNumber() {
        return closed ? OptionalLong.empty() : OptionalLong.of(1);
    }

    @Override
    public CompletableFuture<Boolean> isDirect() {
        return completedFuture(true);
    }

    @Override
    public boolean mayResend() {
        return false;
    }

    @Override
    public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
        channels.put(channel, listener);
        return closed ? refusal() : CompletableFuture.completedFuture(null);
    }

    @Override
    public long nanoTime() {
        return instance.nanoTime();
    }

    @Override
    public void drive(LongSupplier runDueTimers, Runnable onMoved) {
        timers = runDueTimers;
        onClockMoved = onMoved;
    }

    @Override
    public WatchedTask newTask(WatchedTask.Kind kind, Executor executor) {
        return server.code.newTask(kind, instance, executor);
    }

    @Override
    public void advance(Duration time) {
        server.travel.advanceTimers(time);
    }

    @Override
    public void shiftServerClock(Duration shift) {
        server.clock.shift(shift);
    }

    @Override
    public void close() {
        server.running.lock();
        try {
            closed = true;
            if (server.clients.remove(this)) {
                interpreter.close();
            }
        } finally {
            server.running.unlock();
        }
    }

    boolean belongsTo(EmbeddedInstance other) {
        return instance.equals(other);
    }

    long runDueTimers() {
        return timers.getAsLong();
    }

    void clockHasMoved() {
        onClockMoved.run();
    }

    private long publish(String channel, String message, List<Runnable> messages) {
        int before = messages.size();
        for (EmbeddedBackend client : server.clients) {
            Consumer<byte[]> listener = client.channels.get(channel);
            if (listener != null && !client.instance.isCutOff()) {
                messages.add(() -> listener.accept(message.getBytes(ISO_8859_1)));
            }
        }
        return (long) messages.size() - before;
    }

    private static <T extends @Nullable Object> CompletableFuture<T> refusal() {
        return CompletableFuture.failedFuture(new NotSentException("The backend is closed", null));
    }
}
