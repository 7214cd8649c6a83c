package dev.baton.core.call;

import dev.baton.BatonException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's entry in a script call, and the future of its answer. A subclass holds both sides of a script's format.
 * The future completes on a driver's or a timer's thread, so it reaches applications only through {@link Handover}.
 * Cancelling it withdraws a call that has not been sent.
 *
 * @param <R> the answer's type
 */
public abstract class Call<R> extends CompletableFuture<R> {
    final Route route;
    long deadline;
    final AtomicReference<@Nullable Runnable> onEnd = new AtomicReference<>();
    private volatile boolean sent;

    protected Call(Route route) {
        this.route = route;
    }

    /** Adds this call's entry. It runs again if the call moves to another batch. */
    protected abstract void encode(Request request);

    /** Reads this call's whole answer, and then returns it or throws a {@link BatonException}. */
    protected abstract R decode(Reply reply);

    /** Takes an answer that came after the call was cancelled or had timed out. */
    protected void abandoned(R answer) {}

    /** Returns this call's share of a script's work, where a simple entry is 1. */
    protected int entries() {
        return 1;
    }

    /** Returns the size of this call's payload. */
    protected int bytes() {
        return 0;
    }

    /** Cancels this call, and returns whether a copy may have been sent. */
    public final boolean withdraw() {
        cancel(false);
        return sent;
    }

    /** Returns whether the call may be sent. It marks the call first, so that {@link #withdraw} cannot miss it. */
    final boolean board() {
        sent = true;
        return !isDone();
    }

    final void answer(Reply reply) {
        R answer;
        try {
            answer = decode(reply);
        } catch (BatonException refusal) {
            fail(() -> refusal);
            return;
        }
        end();
        if (!complete(answer)) {
            abandoned(answer);
        }
    }

    final void fail(Supplier<BatonException> failure) {
        end();
        if (!isDone()) {
            completeExceptionally(failure.get());
        }
    }

    /** Frees the call's place among the pending ones, before its caller can make another. */
    private void end() {
        Runnable action = onEnd.getAndSet(null);
        if (action != null) {
            action.run();
        }
    }
}
