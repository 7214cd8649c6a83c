package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Bugs in a queue's groups, deferrals and stored limits, and in the call that acknowledges and claims. */
final class GroupMutants {
    static final List<Mutant> ALL = List.of(
            script(
                    "a group keeps its turn",
                    "GROUPING-1",
                    "queue.turns, turn_at(queue, group, next_due), name",
                    "queue.turns, 'NX', turn_at(queue, group, next_due), name"),
            script("a group ignores priorities", "GROUPING-2", "11 + 9 - message.priority", "11"),
            script(
                    "a handle replaces the stored cap",
                    "GROUPING-3",
                    "queue.group_cap > 0 and queue.group_cap or group_cap",
                    "group_cap"),
            script(
                    "a retried message loses its place",
                    "GROUPING-4 GROUPING-7",
                    "message.keeps_place and queue.group_cap == 1",
                    "false"),
            script(
                    "a deferred message holds up its group after it has expired",
                    "GROUPING-5 GROUPING-16",
                    "and message.expires + 0 or ",
                    "and false or "),
            script(
                    "a replacement finds its group forgotten",
                    "GROUPING-15",
                    "is_replaced and group.waiting == 0",
                    "false"),
            script(
                    "a message that ends in flight keeps its group's slot",
                    "QUEUE-28",
                    "math.max(0, group.in_flight - 1)",
                    "group.in_flight"),
            script(
                    "storing the attempts removes the cap",
                    "QUEUE-29",
                    "group_cap > 0 and group_cap or queue.group_cap",
                    "group_cap"),
            script(
                    "a late extension takes no slot",
                    "GROUPING-6",
                    "not group or resume_in_group(queue, message, group)",
                    "true"),
            script("a group's pause is not stored", "GROUPING-8 GROUPING-14", "group.is_paused = true", ""),
            script(
                    "a group's delayed messages count as ready",
                    "GROUPING-9",
                    "base, base + queue.millis)",
                    "base, base + 1e13 - 1)"),
            script("cancelling a group stops after one step", "GROUPING-10", "positions[32] or ''", "''"),
            script("a page of groups is always the last", "GROUPING-11", "reply[3] = 1\n", "\n"),
            script(
                    "a group that is put off goes on",
                    "GROUPING-12 GROUPING-13",
                    "math.max(group.resumes_at, time)",
                    "0"),
            script(
                    "a deferral uses an attempt",
                    "QUEUE-22 QUEUE-26",
                    "message.attempt - 1, '-'",
                    "message.attempt, '-'"),
            script("a deferral starts the time to live again", "QUEUE-23", "), '+'\n", "), '-'\n"),
            script(
                    "a handle replaces the stored attempts",
                    "QUEUE-24",
                    "queue.most_attempts > 0 and queue.most_attempts or attempts",
                    "attempts"),
            script("a claim's repeat delivers nothing", "QUEUE-25", "its_call == call and", "false and"),
            script(
                    "an acknowledgement alone removes nothing",
                    "QUEUE-27",
                    "acknowledged[#acknowledged + 1], message.result = message, result",
                    ""));

    private GroupMutants() {}
}
