package dev.baton.core.call;

import dev.baton.core.common.AttemptFailure;
import dev.baton.spi.ServerErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** What a script has said of one part of its batch. See {@code include/parts.lua}. */
sealed interface PartReply {
    long NOT_RUN = -1;
    long FAILED = -2;

    Copy.Section section();

    /** The part has run, and its calls read their answers from {@code reply}. */
    record Answered(Copy.Section section, Reply reply) implements PartReply {
        void deliver() {
            answer(section.calls());
        }

        /** As {@link #deliver}, and the route's next batch leaves when half of the callers have been woken. */
        void deliverMakingWay(Executor followUps) {
            List<Call<?>> calls = section.calls();
            int half = calls.size() / 2;
            answer(calls.subList(0, half));
            section.part().makeWay(followUps);
            answer(calls.subList(half, calls.size()));
        }

        private void answer(List<Call<?>> calls) {
            for (Call<?> call : calls) {
                call.answer(reply);
            }
        }
    }

    /** This copy has left the part out: it was past its own deadline, or the script had done enough for one run. */
    record NotRun(Copy.Section section) implements PartReply {}

    /** The part has met an error, and the others have gone on. */
    record Failed(Copy.Section section, AttemptFailure cause) implements PartReply {}

    /** Splits the reply of a script that has run. */
    static List<PartReply> read(Batch batch, Copy sent, Reply reply) {
        if (!batch.isCombined) {
            return List.of(new Answered(sent.sections().get(0), reply));
        }
        List<PartReply> replies = new ArrayList<>(sent.sections().size());
        for (Copy.Section section : sent.sections()) {
            long count = reply.number();
            if (count == NOT_RUN) {
                replies.add(new NotRun(section));
            } else if (count == FAILED) {
                replies.add(new Failed(section, AttemptFailure.of(new ServerErrorException(reply.text(), null))));
            } else {
                replies.add(new Answered(section, reply.take((int) count)));
            }
        }
        return replies;
    }

    /** Returns whether it gives its callers something that a failover could take away. */
    default boolean needsReplicas() {
        return this instanceof Answered answered
                && !answered.reply.startsWith(section().part().first.needsNoReplicas);
    }
}
