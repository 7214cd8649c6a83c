package dev.baton.core.call;

import dev.baton.BatonException;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Deadline;
import dev.baton.core.common.Slots;
import dev.baton.lock.ReplicationException;
import dev.baton.lua.Program;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's entry in a script call, and the future of its answer. It holds both sides of a script's format. The
 * future completes on a driver's or a timer's thread, so it reaches applications only through {@link Callbacks}.
 * Cancelling it withdraws a call that has not been sent.
 *
 * @param <R> the answer's type
 */
public final class Call<R> extends CompletableFuture<R> {
    final Route route;
    final int slot;
    final Consumer<Request> encode;
    final AtomicReference<@Nullable Runnable> onEnd = new AtomicReference<>();
    Consumer<Request> header = request -> {};
    String receiptOwner;

    @Nullable
    Program combinedScript;

    Deadline operationDeadline = Deadline.NONE;
    long deadline;
    int entries = 1;
    int bytes;
    int replicas;
    Duration replicaTimeout = Duration.ZERO;

    boolean needsHistory;
    boolean waitsOutStartup;
    boolean waitsOutPause;
    LongPredicate needsNoReplicas = firstValue -> false;
    private final Function<Reply, R> decode;
    private @Nullable Consumer<R> abandoned;
    private volatile boolean sent;

    /**
     * @param encode adds this call's entry, and runs again if the call moves to another batch
     * @param decode reads this call's whole answer, and then returns it or throws a {@link BatonException}
     */
    public Call(Route route, Consumer<Request> encode, Function<Reply, R> decode) {
        this.route = route;
        this.encode = encode;
        this.decode = decode;
        slot = Slots.of(route.keys().get(0));
        receiptOwner = route.keys().get(0);
    }

    /** Sets this call's share of a script's work, where a simple entry is 1, and the size of its payload. */
    public Call<R> weighing(int work, int size) {
        entries = work;
        bytes = size;
        return this;
    }

    /**
     * Lets this call share a run of another script with calls on other objects. {@code include/parts.lua} has that script's
     * format. Those calls have the same leading arguments and as many keys, and the first one's header stands for all. The
     * call's entry must add no key.
     */
    public Call<R> acrossObjects(Program script) {
        combinedScript = script;
        return this;
    }

    /** Has the call end by this time, if that comes before the end of its own timeout. */
    public Call<R> endingBy(Deadline time) {
        operationDeadline = time;
        return this;
    }

    /** Names the key of Baton's that the receipt is named after, where the route's keys are the application's. */
    public Call<R> withReceiptOf(String key) {
        receiptOwner = key;
        return this;
    }

    /** Sets what a batch says once, ahead of its entries, if that depends on when it is sent. */
    public Call<R> headed(Consumer<Request> write) {
        header = write;
        return this;
    }

    /** Sets what takes an answer that comes after the call was cancelled or has timed out. */
    public Call<R> ifAbandoned(Consumer<R> giveBack) {
        abandoned = giveBack;
        return this;
    }

    /** Says that the script acts on what the server remembers, so that it must not run on one that has forgotten. */
    public Call<R> needingHistory() {
        needsHistory = true;
        return this;
    }

    /** As {@link #needingHistory}, for a call that gives out a lock, stock or money. It waits out a new server's start-up grace. */
    public Call<R> waitingOutStartup() {
        waitsOutStartup = true;
        return needingHistory();
    }

    /** As {@link #needingHistory}, for a call that must not run while holders are restoring their leases. */
    public Call<R> waitingOutPause() {
        waitsOutPause = true;
        return needingHistory();
    }

    /** Names the replies, by their first value, that give the caller nothing which a failover could take away. */
    public Call<R> unreplicatedIf(LongPredicate firstValue) {
        needsNoReplicas = firstValue;
        return this;
    }

    /** Has the call wait for at least so many replicas, if any, and fail with a {@link ReplicationException} in time. */
    public Call<R> replicated(int count, Duration timeout) {
        replicas = count;
        replicaTimeout = timeout;
        return this;
    }

    /** Cancels this call, and returns whether a copy may have been sent. */
    public boolean withdraw() {
        cancel(false);
        return sent;
    }

    /** Returns whether the call may be sent. It marks the call first, so that {@link #withdraw} cannot miss it. */
    boolean markSent() {
        sent = true;
        return !isDone();
    }

    void answer(Reply reply) {
        R answer;
        try {
            answer = decode.apply(reply);
        } catch (BatonException refusal) {
            fail(() -> refusal);
            return;
        }
        end();
        if (!complete(answer) && abandoned != null) {
            abandoned.accept(answer);
        }
    }

    boolean givesBack() {
        return abandoned != null;
    }

    void fail(CallFailure failure) {
        fail(() -> failure.on(route));
    }

    void fail(Supplier<BatonException> failure) {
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
