package dev.baton.spring.data;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.spi.Administrator;
import dev.baton.spi.Backend;
import dev.baton.spi.FailureDetector;
import dev.baton.spi.FunctionCaller;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ReplicaWaiter;
import dev.baton.spi.Subscriber;
import dev.baton.spi.internal.Connectable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A backend that follows a connection factory through stops and starts. A factory shuts its client down when it stops,
 * and makes a new one when it starts. It tells nobody, so each call checks, and the first to see a change replaces the
 * backend that does the work.
 */
final class FactoryBackend
        implements Backend,
                Subscriber,
                ReplicaWaiter,
                FailureDetector,
                Administrator,
                FunctionCaller,
                MultiSlotCaller,
                Connectable {
    /** A backend, and the client that it runs on. */
    private record Delegate(Object client, Backend backend) {}

    private final FactoryClient factory;
    private final Map<String, Consumer<byte[]>> subscriptions = new ConcurrentHashMap<>();
    private volatile @Nullable Delegate delegate;
    private @Nullable Duration timeout;
    private boolean closed;

    /** Throws at once for a factory that is running and cannot be used. */
    FactoryBackend(FactoryClient factory) {
        this.factory = factory;
        replaceDelegate();
    }

    @Override
    public synchronized void useTimeout(Duration given) {
        timeout = given;
        Delegate present = delegate;
        if (present != null) {
            ((Connectable) present.backend()).useTimeout(given);
        }
    }

    @Override
    public CompletableFuture<?> connect() {
        return call(backend -> ((Connectable) backend).connect());
    }

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        return call(backend -> backend.evalSha(digest, keys, args));
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        return call(backend -> backend.eval(source, keys, args));
    }

    @Override
    public CompletableFuture<List<Object>> evalAndWait(
            String source, List<byte[]> keys, List<byte[]> args, int replicas, Duration wait) {
        return call(backend -> ((ReplicaWaiter) backend).evalAndWait(source, keys, args, replicas, wait));
    }

    @Override
    public CompletableFuture<List<Object>> fcall(String function, List<byte[]> keys, List<byte[]> args) {
        return call(backend -> ((FunctionCaller) backend).fcall(function, keys, args));
    }

    @Override
    public CompletableFuture<Optional<Integer>> candidates(byte[] key) {
        return call(backend -> ((FailureDetector) backend).candidates(key));
    }

    @Override
    public OptionalLong connectionNumber() {
        // Routing numbers the connections of all its backends, so a new delegate repeats no number.
        Delegate present = delegate;
        return present == null ? OptionalLong.empty() : ((MultiSlotCaller) present.backend()).connectionNumber();
    }

    @Override
    public CompletableFuture<Boolean> isDirect() {
        return call(backend -> ((MultiSlotCaller) backend).isDirect());
    }

    @Override
    public CompletableFuture<List<String>> primaries() {
        return call(backend -> ((Administrator) backend).primaries());
    }

    @Override
    public CompletableFuture<List<Object>> command(String primary, List<String> words) {
        return call(backend -> ((Administrator) backend).command(primary, words));
    }

    @Override
    public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
        return call(backend -> {
            CompletableFuture<@Nullable Void> confirmed = ((Subscriber) backend).subscribe(channel, listener);
            confirmed.thenRun(() -> remember(backend, channel, listener));
            return confirmed;
        });
    }

    private synchronized void remember(Backend subscribed, String channel, Consumer<byte[]> listener) {
        subscriptions.put(channel, listener);
        Delegate present = delegate;
        if (present != null && !present.backend().equals(subscribed)) {
            subscribeAgain(present, channel, listener);
        }
    }

    private <T extends @Nullable Object> CompletableFuture<T> call(Function<Backend, CompletableFuture<T>> call) {
        Delegate present = delegate;
        try {
            if (present == null || !present.client().equals(factory.current())) {
                present = replaceDelegate();
            }
        } catch (RuntimeException e) {
            return failedFuture(new NotSentException("The connection factory cannot be used: " + e.getMessage(), e));
        }
        return present == null
                ? failedFuture(new NotSentException("The connection factory is not running, or Baton is closed", null))
                : call.apply(present.backend());
    }

    private synchronized @Nullable Delegate replaceDelegate() {
        Object client = closed ? null : factory.current();
        Delegate old = delegate;
        if (old != null) {
            if (old.client().equals(client)) {
                return old;
            }
            delegate = null;
            // Closing can wait for the driver's threads, and the caller may be one of them.
            Thread closer = new Thread(old.backend()::close, "baton-close");
            closer.setDaemon(true);
            closer.start();
        }
        if (client == null) {
            return null;
        }
        Delegate next = new Delegate(client, factory.backend(client));
        if (timeout != null) {
            ((Connectable) next.backend()).useTimeout(timeout);
        }
        delegate = next;
        subscriptions.forEach((channel, listener) -> subscribeAgain(next, channel, listener));
        return next;
    }

    /** A backend keeps a subscription only once that has succeeded, so until then it is tried again here. */
    private void subscribeAgain(Delegate on, String channel, Consumer<byte[]> listener) {
        if (on.equals(delegate)) {
            ((Subscriber) on.backend()).subscribe(channel, listener).whenComplete((confirmed, failure) -> {
                if (failure != null) {
                    CompletableFuture.delayedExecutor(1, SECONDS, Runnable::run)
                            .execute(() -> subscribeAgain(on, channel, listener));
                }
            });
        }
    }

    @Override
    public void close() {
        Delegate last;
        synchronized (this) {
            closed = true;
            last = delegate;
            delegate = null;
        }
        if (last != null) {
            last.backend().close();
        }
    }
}
