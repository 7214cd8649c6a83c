package dev.baton.guard;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.Baton;
import dev.baton.counter.Deduplicator;
import dev.baton.counter.KeyReusedException;
import java.util.concurrent.CompletableFuture;

/** Lets one call for each key run, and gives the others its result. */
final class IdempotencyGuard implements Guard {
    private final String method;
    private final Idempotency settings;
    private final Deduplicator deduplicator;
    private final GuardExceptions exceptions;

    IdempotencyGuard(Baton baton, String method, Idempotency settings, GuardExceptions exceptions) {
        this.method = method;
        this.settings = settings;
        this.exceptions = exceptions;
        deduplicator = baton.deduplicator(settings.name(), settings.window());
    }

    @Override
    public CompletableFuture<Pass> enter(GuardedCall call, CallStyle style, CompletableFuture<?> withdrawn) {
        String key = InvalidKeyException.check(settings.key().keyOf(call.arguments), method);
        Deduplicator handle = handleFor(call);
        return style.call(
                        () -> handle.begin(key, settings.timeout()),
                        () -> handle.async().begin(key, settings.timeout()))
                .exceptionallyCompose(failure -> failedFuture(
                        CallStyle.unwrap(failure) instanceof KeyReusedException reused
                                ? exceptions.keyReused(reused)
                                : failure))
                .thenApply(attempt -> switch (attempt.status()) {
                    case STARTED -> new KeyClaim(method, settings, attempt, call);
                    case RUNNING ->
                        throw exceptions.keyInUse(
                                "An earlier call of " + method + " with the same key is still running");
                    case COMPLETED ->
                        new Replay(StoredResults.decode(attempt.result().orElseThrow(), settings.codec(), method));
                });
    }

    private Deduplicator handleFor(GuardedCall call) {
        Deduplicator ofCaller = call.caller.map(deduplicator::forCaller).orElse(deduplicator);
        String request = settings.request().keyOf(call.arguments);
        return request == null ? ofCaller : ofCaller.forRequest(request);
    }
}
