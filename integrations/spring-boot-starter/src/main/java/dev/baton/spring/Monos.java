package dev.baton.spring;

import static java.util.Objects.requireNonNull;

import dev.baton.lock.Lease;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Guards a method that returns a {@code Mono}, anew for each subscription. It is loaded only where Reactor is. */
final class Monos {
    private Monos() {}

    static Object guard(Supplier<Guard.Pass> enter, Guard.Body body) {
        return Mono.<Guard.Pass>create(sink -> Schedulers.boundedElastic().schedule(() -> {
                    try {
                        sink.success(enter.get());
                    } catch (RuntimeException e) {
                        sink.error(e);
                    }
                }))
                .flatMap(pass -> pass.replay().map(Mono::<Object>fromSupplier).orElseGet(() -> run(pass, body)))
                .doOnDiscard(Guard.Pass.class, pass -> {
                    if (pass.replay().isEmpty()) {
                        pass.exit(false, null);
                    }
                });
    }

    private static Mono<Object> run(Guard.Pass pass, Guard.Body body) {
        AtomicReference<@Nullable Object> result = new AtomicReference<>();
        AtomicBoolean exited = new AtomicBoolean();
        Function<Boolean, Mono<?>> exit = succeeded ->
                exited.getAndSet(true) ? Mono.empty() : Mono.fromFuture(pass.exit(succeeded, result.get()), true);
        return start(pass, body)
                .cast(Object.class)
                .doOnNext(result::set)
                .contextWrite(context -> pass.lease()
                        .map(lease -> context.put(Lease.class, lease))
                        .orElse(context))
                .onErrorResume(failure -> exit.apply(false).onErrorComplete().then(Mono.error(failure)))
                .then(Mono.defer(() -> exit.apply(true)))
                .then(Mono.fromSupplier(result::get))
                .doOnCancel(() -> {
                    if (!exited.getAndSet(true)) {
                        pass.cancel();
                    }
                });
    }

    private static Mono<?> start(Guard.Pass pass, Guard.Body body) {
        try {
            return (Mono<?>) requireNonNull(pass.run(body), "the method returned null");
        } catch (Throwable failure) {
            return Mono.error(failure);
        }
    }
}
