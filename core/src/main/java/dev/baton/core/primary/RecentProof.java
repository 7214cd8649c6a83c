package dev.baton.core.primary;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The latest call that has found a primary to be the expected process. For ten milliseconds it lets a busy client's other
 * calls skip that check, which costs the server a fifth as much as a grant does.
 *
 * <p>No server restarts, is reconnected to and gets its scripts again within ten milliseconds. So a call that runs that
 * soon after the proof runs on the same process. On a Cluster a call may reach another node than the client expects, so
 * there it also names the node, which its script can verify far more cheaply than the process.
 */
public final class RecentProof {
    private static final long HOLDS_FOR = MILLISECONDS.toNanos(10);
    private static final long RENEWED_AFTER = MILLISECONDS.toNanos(7);

    private record Proof(String runId, long serverMicros, long sent) {}

    private volatile @Nullable Proof latest;
    private volatile long renewalSent;

    /** Learns that a process has run a call at a time on its clock. It was {@code sent} on the client's. */
    public void observe(String runId, long serverMicros, long sent) {
        latest = new Proof(runId, serverMicros, sent);
    }

    /** Returns whether a call that is sent at this time, in the client's nanoseconds, should renew the proof. */
    public boolean takeTurnToRenew(long now) {
        boolean isDue = now - renewalSent >= RENEWED_AFTER;
        if (isDue) {
            renewalSent = now;
        }
        return isDue;
    }

    /**
     * Returns until when, on the server's clock, a call that is sent now need not check that it runs on this process. The
     * proof ends on the client's clock too, since another process may have a clock that is behind.
     */
    public OptionalLong holdsUntil(String runId, long now) {
        Proof proof = latest;
        return proof != null && proof.runId.equals(runId) && now - proof.sent < HOLDS_FOR
                ? OptionalLong.of(proof.serverMicros + HOLDS_FOR / 1000)
                : OptionalLong.empty();
    }
}
