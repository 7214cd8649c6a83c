package dev.baton.core.call;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * How an operation's future reaches its caller. A family writes each operation once, against a form. Its blocking
 * methods join the direct form's futures, and its {@code async()} is the other form.
 */
public record Form(CallPath path, boolean async) {
    /** Passes a future on. */
    public <T> CompletableFuture<T> give(CompletableFuture<T> answer) {
        return async ? path.handover().async(answer) : answer;
    }

    /** Makes a call, which may be combined with others. */
    public <T> CompletableFuture<T> call(Call<T> call) {
        return give(path.call(call));
    }

    /** Makes a call that goes by itself. */
    public <T> CompletableFuture<T> alone(Call<T> call) {
        return give(path.alone(call));
    }

    /** Passes on a future whose answer says nothing. */
    public <T> CompletableFuture<@Nullable Void> done(CompletableFuture<T> answer) {
        return async
                ? path.handover().<T, @Nullable Void>async(answer, any -> null, any -> {})
                : CompletableFuture.allOf(answer);
    }
}
