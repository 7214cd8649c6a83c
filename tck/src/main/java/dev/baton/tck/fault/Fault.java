package dev.baton.tck.fault;

import dev.baton.tck.server.Eventually;
import java.util.concurrent.CompletableFuture;

/** A fault that has been set on a {@link Link}. One that never strikes fails its rule. */
public final class Fault {
    enum Kind {
        DROP_REPLY,
        CUT_BEFORE,
        HOLD_REQUEST,
        HOLD_REPLY,
        COPY_REQUEST,
        LOSE_MESSAGES,
        DELAY_MESSAGES,
        STALL,
        CUT_OFF
    }

    final Kind kind;
    final Aim aim;
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private CompletableFuture<?> delivered = released;
    private volatile boolean struck;

    Fault(Kind kind, Aim aim) {
        this.kind = kind;
        this.aim = aim;
    }

    /** Returns whether it has struck. */
    public boolean struck() {
        return struck;
    }

    /** Waits in real time until it has struck, and fails the rule after 20 seconds. */
    public void awaitStruck() {
        Eventually.expect("the fault " + this + " strikes", this::struck);
    }

    /** Waits until it has struck, ends it, and delivers what it held. A request has run when this returns. */
    public void release() {
        awaitStruck();
        end();
        Eventually.expect(
                "the fault " + this + " delivers what it held",
                () -> delivered().isDone());
        delivered().join();
    }

    void strike() {
        struck = true;
    }

    /** Strikes, and keeps a delivery for the release. Deliveries run in order. */
    synchronized void strike(Runnable delivery) {
        delivered = delivered.thenRun(delivery);
        strike();
    }

    /** Strikes, and blocks until the release. */
    void strikeAndWait() {
        strike();
        released.join();
    }

    /** Runs the action when the fault ends. */
    void atEnd(Runnable action) {
        released.thenRun(action);
    }

    void end() {
        released.complete(true);
    }

    boolean isActive() {
        return !released.isDone();
    }

    private synchronized CompletableFuture<?> delivered() {
        return delivered;
    }

    @Override
    public String toString() {
        return kind.toString();
    }
}
