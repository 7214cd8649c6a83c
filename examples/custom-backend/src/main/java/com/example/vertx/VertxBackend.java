package com.example.vertx;

import dev.baton.spi.Backend;
import dev.baton.spi.Endpoint;
import dev.baton.spi.MaybeSentException;
import dev.baton.spi.NotSentException;
import dev.baton.spi.Subscriber;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pipelines all calls on one connection, and listens on another. Both live on one event loop. */
final class VertxBackend implements Backend, Subscriber {
    private static final long RESUBSCRIBE_MILLIS = 250;

    private final Endpoint endpoint;
    private final Vertx vertx =
            Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setUseDaemonThread(true));
    private final Context loop = vertx.getOrCreateContext();
    private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
    private @Nullable Connection calls;
    private volatile boolean closed;

    VertxBackend(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        return run(Request.cmd(Command.EVALSHA).arg(digest), keys, args);
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        return run(Request.cmd(Command.EVAL).arg(source), keys, args);
    }

    @Override
    public boolean mayResend() {
        return false;
    }

    private CompletableFuture<List<Object>> run(Request request, List<byte[]> keys, List<byte[]> args) {
        request.arg(keys.size());
        keys.forEach(request::arg);
        args.forEach(request::arg);
        return onLoop(() -> {
            if (calls == null || calls.ended().isComplete()) {
                calls = new Connection(vertx, endpoint);
            }
            return calls.send(request)
                    .map(reply -> reply.stream().map(VertxBackend::value).toList());
        });
    }

    private static Object value(Response item) {
        return item.type() == ResponseType.NUMBER ? item.toLong() : item.toBytes();
    }

    @Override
    public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
        return onLoop(() -> listen(channel, listener));
    }

    private Future<Void> listen(String channel, Consumer<byte[]> listener) {
        Connection connection = new Connection(vertx, endpoint);
        return connection
                .subscribe(channel, listener::accept)
                .onSuccess(confirmed -> connection.ended().onComplete(lost -> listenAgain(channel, listener)));
    }

    private void listenAgain(String channel, Consumer<byte[]> listener) {
        if (!closed) {
            vertx.timer(RESUBSCRIBE_MILLIS)
                    .compose(due -> listen(channel, listener))
                    .onFailure(failure -> listenAgain(channel, listener));
        }
    }

    @SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
    private synchronized <T> CompletableFuture<T> onLoop(Supplier<Future<T>> work) {
        if (closed) {
            return CompletableFuture.failedFuture(new NotSentException("The Vert.x backend is closed", null));
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        unanswered.add(result);
        result.whenComplete((value, failure) -> unanswered.remove(result));
        loop.runOnContext(now -> Future.succeededFuture()
                .compose(started -> work.get())
                .onComplete(result::complete, result::completeExceptionally));
        return result;
    }

    @Override
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
        }
        vertx.close();
        unanswered.forEach(
                call -> call.completeExceptionally(new MaybeSentException("The Vert.x backend is closed", null)));
    }
}
