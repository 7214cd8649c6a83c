package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Bugs in replacing messages, in results, batches and lists, and in what a dead letter keeps. */
final class JobMutants {
    static final List<Mutant> ALL = List.of(
            script("a replacement is due at its own time", "DUPLICATE-1", "message.due = old.due", ""),
            script(
                    "a message in flight is replaced",
                    "DUPLICATE-2",
                    "if not held and (owner.state ==",
                    "if false and (owner.state =="),
            script("a late acknowledgement swallows a send", "DUPLICATE-3", " or is_claimed and ", " or false and "),
            script(
                    "an id is free at its acknowledgement",
                    "DUPLICATE-4",
                    "queue.millis + message.extras.unique_for",
                    "queue.millis"),
            script(
                    "a replacement lets its group go ahead",
                    "DUPLICATE-5",
                    "owner.keeps_place and policy ==",
                    "false and policy =="),
            script(
                    "an expired message keeps its id from the held one",
                    "DUPLICATE-6",
                    "if held and (state ==",
                    "if false and (state =="),
            script("a follow-up is as old as its batch", "BATCH-5", "set_extra(follow_up, 'arrival', ", "type("),
            script(
                    "a stale delivery reports progress",
                    "RESULT-1",
                    "local is_current = message and message.claim == claim\n  if is_current then\n    local last_",
                    "local is_current = message\n  if is_current then\n    local last_"),
            script(
                    "only a success is kept",
                    "RESULT-2",
                    "    keep_result(queue, message, ending,",
                    "    local store = ending == 'succeeded' and keep_result or type\n    store(queue, message, ending,"),
            script("a waiter is not told", "RESULT-3", "    add_result_waiter(queue, id, client)\n", ""),
            script(
                    "a result is shown past its time",
                    "RESULT-4",
                    "local packed = ends and ends > queue.millis and",
                    "local packed = ends and"),
            script("a late report counts", "RESULT-5", "last_sequence + 0 < sequence + 0", "true"),
            script(
                    "a replacement starts with a removal",
                    "RESULT-6",
                    "    message.due = old.due\n  end\n",
                    "    message.due = old.due\n  end\n  redis.call('HDEL', queue.records, '')\n"),
            script("an open batch finishes", "BATCH-1", "if batch.state == 1 and batch.pending", "if batch.pending"),
            script("a finished batch is forgotten", "BATCH-2", "queue.millis + 864e5", "queue.millis"),
            script(
                    "a redriven member counts twice",
                    "BATCH-3",
                    "= batch.died - 1, batch.pending + 1",
                    "= batch.died, batch.pending + 1"),
            script(
                    "a member counts for a later batch of its name",
                    "BATCH-4",
                    " and batch.follow_up == message.extras.follow_up",
                    ""),
            script(
                    "retries are listed as delays",
                    "LIST-1",
                    "(message.attempt > 0) == (listed == 'retrying')",
                    "listed == 'delayed'"),
            script("a cursor goes by its score alone", "LIST-2", "[1] + 0 < number then", "[1] + 0 < math.huge then"),
            script(
                    "a page that is cut by size has no cursor",
                    "LIST-3",
                    "reply[3], reply[4], reply[5], reply[6] = index,",
                    "reply[6] = found\nif bytes >= 262144 then return reply end\nreply[3], reply[4], reply[5], reply[6] = index,"),
            script(
                    "a dead letter has no stack trace",
                    "LIST-4",
                    "message.claim, message.error = '-', reason\n",
                    "message.claim, message.error = '-', string.match(reason, '^[^\\30]*')\n"),
            script(
                    "a filter's verdict meets a later death",
                    "LIST-5 LIST-9",
                    " and died_at + 0 == ARGV[i + 1] + 0",
                    ""),
            script(
                    "one call's acknowledgements are not counted",
                    "LIST-6",
                    "if count > 0 then\n    local interval",
                    "if count > 0 and not queue.is_claiming then\n    local interval"),
            script(
                    "throughput is kept for good",
                    "LIST-7",
                    "'PEXPIREAT', queue.throughput,",
                    "'EXISTS', queue.throughput,"),
            script(
                    "running now moves a ready message back",
                    "LIST-8",
                    "action == 'now' and state == 0",
                    "action == 'now' and state <= 1"),
            script(
                    "the lag skips only some of a paused group",
                    "LIST-10",
                    "if inside > middle - band.first_rank then",
                    "if inside > 0 then"),
            script(
                    "a page of batches repeats its cursor",
                    "LIST-11",
                    "(string.byte(text, at) or -1) >",
                    "(string.byte(text, at) or -1) >="),
            script(
                    "one that was found expired is taken although it has died again",
                    "LIST-12",
                    "expired and expired.expires ~= '0' and",
                    "expired and"));

    private JobMutants() {}
}
