package dev.baton.core.call;

import dev.baton.core.common.AttemptFailure;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Carries out what a reply says of each part of an {@link Exchange}: it is answered, fails by itself, or goes alone. */
record PartOutcomes(Exchanges all, Exchange exchange, Batch batch) {
    void settle(PartReply reply, Executor followUps) {
        if (reply instanceof PartReply.Answered answered) {
            answered.deliver();
            return;
        }
        // A reply that has a receipt is the word on every copy. Any other is that on this copy only.
        boolean isLastWord = batch.effect == Route.Effect.WITH_RECEIPT;
        boolean driverResends = all.sender.mayResend();
        Part part = reply.section().part();
        if (reply instanceof PartReply.Failed failed && !failed.cause().isTransient()) {
            AttemptFailure cause = failed.cause();
            boolean mayHaveHappened = !isLastWord && (exchange.wasInDoubt() || cause.mayHaveRun(driverResends, false));
            end(part, all.hopeless(mayHaveHappened, cause), followUps);
        } else {
            sendAlone(part, !isLastWord && (exchange.wasInDoubt() || driverResends));
        }
    }

    /** As {@link #settle}, while other parts have yet to wait for replicas. */
    void settleEarly(PartReply reply, Executor followUps) {
        settle(reply, followUps);
        end(reply.section().part(), null, followUps);
    }

    void sendAlone(Part part, boolean mayHaveRun) {
        if (exchange.remove(part)) {
            all.startAlone(part, mayHaveRun);
        }
    }

    /** Ends one part ahead of the others. With no failure, its calls have their answers or were not in the copy. */
    private void end(Part part, @Nullable CallFailure failure, Executor followUps) {
        if (exchange.remove(part)) {
            CallFailure ofTheRest = failure == null ? all.unanswered(exchange.wasInDoubt(), Exchange.SILENCE) : failure;
            part.calls.forEach(call -> call.fail(ofTheRest));
            all.ended(part, exchange.age(), failure, followUps);
        }
    }
}
