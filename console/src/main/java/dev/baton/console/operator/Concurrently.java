package dev.baton.console.operator;

import dev.baton.core.async.Blocking;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Asks the server about many objects in about the time of one. */
public final class Concurrently {
    private Concurrently() {}

    /** Starts a call for each item, and returns their answers in order. If one fails, it throws as a blocking call would. */
    public static <T, R> List<R> map(List<T> items, Function<T, CompletableFuture<R>> call) {
        List<CompletableFuture<R>> calls = items.stream().map(call).toList();
        return calls.stream().map(Blocking::join).toList();
    }
}
