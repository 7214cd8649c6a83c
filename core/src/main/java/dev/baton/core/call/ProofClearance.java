package dev.baton.core.call;

import dev.baton.core.call.KeyspaceProof.Proof;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for each attempt of a combined batch, whether it may still go as one. That needs a {@link KeyspaceProof}.
 *
 * <p>Without one its parts go alone, unless the batch has one receipt and may have run, since a part could then run
 * twice. Such a batch tries for a new proof. If there is none it is <em>sealed</em>: a small script repeats its reply, or
 * makes sure that no copy will run.
 */
final class ProofClearance {
    sealed interface Verdict {}

    /** The batch may be sent, or if it {@code seals}, then {@code keyspace/seal} in its place. */
    record Go(Proof proof, boolean seals) implements Verdict {}

    /** It is to be asked about again when {@code until} completes. If that fails, so has the attempt. */
    record Hold(CompletableFuture<?> until) implements Verdict {}

    /** Each part goes alone. */
    record Split() implements Verdict {}

    private final KeyspaceProof proofs;

    /** The proof that the latest copy has named. */
    private volatile @Nullable Proof named;

    private volatile boolean sealsNext;

    ProofClearance(KeyspaceProof proofs) {
        this.proofs = proofs;
    }

    Verdict ask(boolean mustStayWhole) {
        Proof current = proofs.current();
        Proof earlier = named;
        boolean seals = sealsNext;
        sealsNext = false;
        if (current != null) {
            named = current;
            return new Go(current, false);
        } else if (!mustStayWhole) {
            return new Split();
        } else if (seals && earlier != null) {
            return new Go(earlier, true);
        }
        return new Hold(proofs.renew().thenAccept(proven -> sealsNext = !proven));
    }

    /** The latest copy has run on a server that lacks its proof. */
    void refute() {
        Proof proof = named;
        if (proof != null) {
            proofs.doubt(proof);
        }
    }
}
