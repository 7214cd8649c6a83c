package dev.baton.core.call;

import dev.baton.core.common.AttemptFailure;
import dev.baton.lua.Program;
import dev.baton.lua.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An exchange for parts on several objects. Each of its copies names a {@link KeyspaceProof}, and each part has an outcome
 * of its own: it is answered, fails by itself, or leaves the batch and goes alone. It goes alone if the script has left it
 * out, or if {@link ProofClearance} says so.
 */
final class CombinedExchange extends Exchange {
    private final ProofClearance proofClearance;

    CombinedExchange(Exchanges all, Batch batch, Consumer<Executor> onFirstOutcome) {
        super(all, batch, CallState.NOT_RUN, onFirstOutcome);
        proofClearance = new ProofClearance(all.proof);
    }

    @Override
    void sendCleared(Clearance.Go go) {
        ProofClearance.Verdict verdict = proofClearance.ask(mustRepeatItsCopy());
        if (verdict instanceof ProofClearance.Go proven) {
            sendProven(go, proven);
            return;
        }
        leaveWindowUnsent();
        if (verdict instanceof ProofClearance.Hold hold) {
            attemptAfter(hold.until());
        } else {
            boolean mayHaveRun = mayHaveRun();
            batch.parts().forEach(part -> sendAlone(part, mayHaveRun));
            abort();
        }
    }

    private void sendProven(Clearance.Go go, ProofClearance.Go proven) {
        Copy next = nextCopyOrEnd();
        if (next == null) {
            return;
        }
        Program script = proven.seals() ? Script.KEYSPACE_SEAL : batch.script;
        Request request = proven.seals() ? next.toSeal(batch) : next.request();
        // While a batch of releases found its script missing, the acquires behind it would overtake it.
        boolean isNewToServer = proven.proof().sentScripts().add(script) && !all.sender.usesFunctions();
        transmit(next, go, script, isNewToServer, request, proven.proof().text());
    }

    @Override
    void didNothing(Copy sent, Reply reply, long now, Executor followUps) {
        if (reply.status == Reply.NOT_PROVEN) {
            attemptEnded(all.sender.mayResend());
            proofClearance.refute();
            retry();
        } else if (reply.status == Reply.SEALED) {
            attemptEndedAndNoneRan();
            retry();
        } else {
            super.didNothing(sent, reply, now, followUps);
        }
    }

    @Override
    void failedForGood(AttemptFailure cause, Program script, Executor followUps) {
        if (script.equals(batch.script)) {
            // An ACL that denies one key refuses the whole script. Alone, only that part will fail.
            all.proof.refuse(cause);
            retry();
        } else {
            super.failedForGood(cause, script, followUps);
        }
    }

    @Override
    List<PartReply> settleAheadOfReplicas(List<PartReply> replies, Executor followUps) {
        // After a failover a copy with a receipt is sent again whole, so no part of it is settled before.
        if (batch.effect == Route.Effect.WITH_RECEIPT) {
            return replies;
        }
        List<PartReply> waiting = new ArrayList<>();
        for (PartReply reply : replies) {
            if (reply.needsReplicas()) {
                waiting.add(reply);
            } else {
                settle(reply, followUps);
                endPart(reply.section().part(), null, followUps);
            }
        }
        return waiting;
    }

    @Override
    void settle(PartReply reply, Executor followUps) {
        if (reply instanceof PartReply.Answered) {
            super.settle(reply, followUps);
            return;
        }
        // A reply that has a receipt is the word on every copy. Any other is that on this copy only.
        boolean isLastWord = batch.effect == Route.Effect.WITH_RECEIPT;
        boolean driverResends = all.sender.mayResend();
        Part part = reply.section().part();
        if (reply instanceof PartReply.Failed failed && !failed.cause().isTransient()) {
            AttemptFailure cause = failed.cause();
            boolean mayHaveHappened = !isLastWord && (wasInDoubt() || cause.mayHaveRun(driverResends, false));
            endPart(part, all.hopeless(mayHaveHappened, cause), followUps);
        } else {
            sendAlone(part, !isLastWord && (wasInDoubt() || driverResends));
        }
    }

    private void sendAlone(Part part, boolean mayHaveRun) {
        if (remove(part)) {
            all.startAlone(part, mayHaveRun);
        }
    }

    /** Ends one part ahead of the others. With no failure, its calls have their answers or were not in the copy. */
    private void endPart(Part part, @Nullable CallFailure failure, Executor followUps) {
        if (remove(part)) {
            CallFailure ofTheRest = failure == null ? all.unanswered(wasInDoubt(), SILENCE) : failure;
            part.calls.forEach(call -> call.fail(ofTheRest));
            all.ended(part, age(), failure, followUps);
        }
    }

    /** Returns whether the part was still this exchange's to end. */
    private synchronized boolean remove(Part part) {
        return state() != CallState.ENDED && batch.remove(part);
    }

    private boolean mayHaveRun() {
        return state().mayHaveRun();
    }

    /** Returns whether a copy before the latest may have run. */
    private boolean wasInDoubt() {
        return state() != CallState.SENT;
    }
}
