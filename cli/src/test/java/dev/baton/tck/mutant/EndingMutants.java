package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Mistakes in how leases, deliveries and messages end. */
final class EndingMutants {
    static final List<Mutant> ALL = List.of(
            script(
                    "a renewal of a lease that is ending frees the lock",
                    "STOP-1 STOP-2 STOP-3 STOP-4 STOP-5 STOP-12 STOP-13",
                    "holder.handed = false\n",
                    "holder.handed, holder.expiry = false, now\n"),
            script(
                    "a message that is given back has used an attempt",
                    "STOP-6 STOP-7 WORKER-10",
                    "message.attempt - 1, '-'",
                    "message.attempt, '-'"),
            script(
                    "an acknowledgement keeps the message",
                    "STOP-8",
                    "end_messages(queue, acknowledged, 'succeeded')",
                    ""),
            script("a stale delivery is extended", "STOP-9 STOP-10", "is_current and 1 or 0", "1"),
            script(
                    "a dead letter loses its failure",
                    "STOP-11 WORKER-8 WORKER-9 WORKER-11 WORKER-12 WORKER-13",
                    "message.error = '-', reason",
                    "message.error = '-', '?'"),
            script(
                    "an expired message keeps its id",
                    "EXPIRY-1",
                    "if owner and (owner.expires",
                    "if false and (owner.expires"),
            script("messages are not listed by expiry", "EXPIRY-2", "if expiring[1] then", "if false then"),
            script(
                    "a failed message vanishes at its expiry",
                    "EXPIRY-3",
                    "elseif message.attempt == 0 then",
                    "elseif true then"),
            script(
                    "only listed messages expire",
                    "EXPIRY-4",
                    "add_unlisted(redis.call('ZRANGE', queue.due,",
                    "ipairs(redis.call('ZRANGE', queue.due,"));

    private EndingMutants() {}
}
