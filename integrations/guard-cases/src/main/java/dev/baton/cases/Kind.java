package dev.baton.cases;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.guard.CallStyle;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The kinds of result, each called so that it returns or throws once its guards have been left. */
public enum Kind {
    PLAIN,
    FUTURE,
    REACTIVE;

    <R> String locked(Application<R> app, String id, Supplier<String> work) {
        Orders<R> orders = app.orders();
        return switch (this) {
            case PLAIN -> orders.locked(id, work);
            case FUTURE -> CallStyle.join(orders.lockedFuture(id, future(work)));
            case REACTIVE -> CallStyle.join(app.subscribe(orders.lockedReactive(id, reactive(app, work))));
        };
    }

    <R> String once(Application<R> app, String id, Supplier<String> work) {
        Orders<R> orders = app.orders();
        return switch (this) {
            case PLAIN -> orders.once(id, work);
            case FUTURE -> CallStyle.join(orders.onceFuture(id, future(work)));
            case REACTIVE -> CallStyle.join(app.subscribe(orders.onceReactive(id, reactive(app, work))));
        };
    }

    private static Supplier<CompletableFuture<String>> future(Supplier<String> work) {
        return () -> completedFuture(true).thenApply(started -> work.get());
    }

    private static <R> Supplier<R> reactive(Application<R> app, Supplier<String> work) {
        return () -> {
            CompletableFuture<String> done = future(work).get();
            return app.reactive(() -> done);
        };
    }
}
