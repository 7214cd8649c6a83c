package dev.baton.core.client;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.core.common.AttemptFailure;
import dev.baton.spi.Administrator;
import dev.baton.spi.Backend;
import dev.baton.spi.FailureDetector;
import dev.baton.spi.FunctionCaller;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ReplicaWaiter;
import dev.baton.spi.ServerErrorException;
import dev.baton.spi.Subscriber;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands in for a backend that could not be opened at the start, and goes on trying to open it. */
final class LateBackend
        implements Backend, Subscriber, ReplicaWaiter, FailureDetector, FunctionCaller, MultiSlotCaller, Administrator {
    private final Thread opener;
    private volatile @Nullable Backend opened;
    private volatile RuntimeException failure;
    private volatile boolean closed;

    LateBackend(Supplier<Backend> open, RuntimeException failure) {
        this.failure = failure;
        opener = new Thread(() -> keepTrying(open), "baton-connect");
        opener.setDaemon(true);
        opener.start();
    }

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        return with(Backend.class, backend -> backend.evalSha(digest, keys, args));
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        return with(Backend.class, backend -> backend.eval(source, keys, args));
    }

    @Override
    public CompletableFuture<List<Object>> evalAndWait(
            String source, List<byte[]> keys, List<byte[]> args, int replicas, Duration timeout) {
        return with(ReplicaWaiter.class, backend -> backend.evalAndWait(source, keys, args, replicas, timeout));
    }

    @Override
    public CompletableFuture<Optional<Integer>> candidates(byte[] key) {
        return with(
                Backend.class,
                backend -> backend instanceof FailureDetector detector
                        ? detector.candidates(key)
                        : CompletableFuture.completedFuture(Optional.empty()));
    }

    @Override
    public CompletableFuture<List<Object>> fcall(String function, List<byte[]> keys, List<byte[]> args) {
        return with(FunctionCaller.class, backend -> backend.fcall(function, keys, args));
    }

    @Override
    public CompletableFuture<List<String>> primaries() {
        return with(Administrator.class, Administrator::primaries);
    }

    @Override
    public CompletableFuture<List<Object>> command(String primary, List<String> words) {
        return with(Administrator.class, backend -> backend.command(primary, words));
    }

    @Override
    public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
        Backend backend = opened;
        if (backend instanceof Subscriber subscriber) {
            return subscriber.subscribe(channel, listener);
        }
        return backend == null ? notYet() : CompletableFuture.completedFuture(null);
    }

    @Override
    public OptionalLong connectionNumber() {
        return opened instanceof MultiSlotCaller caller ? caller.connectionNumber() : OptionalLong.empty();
    }

    @Override
    public CompletableFuture<Boolean> isDirect() {
        return opened instanceof MultiSlotCaller caller ? caller.isDirect() : notYet();
    }

    @Override
    public boolean mayResend() {
        Backend backend = opened;
        return backend == null || backend.mayResend();
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(opener);
        Backend backend = opened;
        if (backend != null) {
            backend.close();
        }
    }

    private <A, T> CompletableFuture<T> with(Class<A> ability, Function<A, CompletableFuture<T>> call) {
        Backend backend = opened;
        if (backend == null) {
            return notYet();
        }
        return ability.isInstance(backend)
                ? call.apply(ability.cast(backend))
                : failedFuture(new ServerErrorException("ERR the backend is not a " + ability.getName(), null));
    }

    private void keepTrying(Supplier<Backend> open) {
        while (!closed && opened == null) {
            try {
                opened = open.get();
            } catch (RuntimeException e) {
                failure = e;
                LockSupport.parkNanos(MILLISECONDS.toNanos(500));
            }
        }
        if (closed) {
            close();
        }
    }

    private <T extends @Nullable Object> CompletableFuture<T> notYet() {
        return CompletableFuture.failedFuture(
                new NotSentException(AttemptFailure.of(failure).toString(), failure));
    }
}
