package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Mistakes in the scripts for limiters, counters and queues, and in what all scripts share. */
final class DataMutants {
    static final List<Mutant> ALL = List.of(
            script(
                    "a receipt is ignored",
                    "COUNTER-3 LIMIT-13 LIMIT-19 LIMIT-20 QUEUE-7 SCRIPT-3",
                    "receipt and cmsgpack.unpack(receipt)",
                    "nil"),
            script("a deadline is ignored", "CALL-2 CALL-12", "if now >= ARGV[2] + 0 then", "if false then"),
            script(
                    "a receipt never expires",
                    "COUNTER-5 QUEUE-17",
                    "cmsgpack.pack(reply), 'PXAT', ARGV[3]",
                    "cmsgpack.pack(reply)",
                    "cmsgpack.pack(numbers_by_poll), 'PXAT', ARGV[3]",
                    "cmsgpack.pack(numbers_by_poll)"),
            script(
                    "a limit is off by one",
                    "LIMIT-5 LIMIT-7 LIMIT-8 LIMIT-9 LIMIT-10 LIMIT-12 LIMIT-14 WORKER-4",
                    "free = capacity - used",
                    "free = capacity - used + 1",
                    "= capacity - used, 0",
                    "= capacity - used + 1, 0"),
            script(
                    "a limit is never charged",
                    "LIMIT-2 LIMIT-3",
                    "limits[index].charge(permits)",
                    "",
                    "used = used + charged",
                    ""),
            script(
                    "a bucket drops its fractions",
                    "LIMIT-4",
                    "math.max(0, earned - (less_earned or 0))",
                    "0",
                    "used, earned = used - refill, earned + part",
                    "used, earned = used - math.floor(refill / 2), 0",
                    "if not turns and not block and count == 1",
                    "if false"),
            script(
                    "usage is left behind in a move",
                    "LIMIT-22 LIMIT-23 LIMIT-24",
                    "if snapshot.used > 0 and snapshot.used >= limits[1].used then",
                    "if false then"),
            script(
                    "a former name's usage is added again",
                    "LIMIT-25",
                    "charge(snapshot.used - added)",
                    "charge(snapshot.used)"),
            script("a bucket is kept for ages", "LIMIT-6", "expiry or time + time_to_fill)", "2 ^ 52)"),
            script(
                    "a window's wait is halved",
                    "LIMIT-11 LIMIT-15",
                    "return ends - now",
                    "return math.floor((ends - now) / 2)"),
            script(
                    "a batch answers with its first value",
                    "CALL-4",
                    "outcome, format_long(result or value))",
                    "outcome, reply[5] or format_long(result or value))",
                    "if not ARGV[entry] then",
                    "if false then"),
            script(
                    "an add is applied twice",
                    "COUNTER-2 COUNTER-6 CALL-11",
                    "local sum = plus(value, delta)",
                    "local sum = plus(plus(value, delta), delta)",
                    "added + ARGV[entry + 1]",
                    "added + 2 * ARGV[entry + 1]"),
            script("a counter may overflow", "COUNTER-4", "is_in_range(sum) and ", ""),
            script("a claim leaves its message due", "QUEUE-10", "redis.call('ZREM', queue.due, unpack(claimed))", ""),
            script("a carry is lost", "COUNTER-7", "or {a[1] + b[1] + 1, low - 1e9}", "or {a[1] + b[1], low - 1e9}"),
            script("a write drops the expiry", "COUNTER-8", ", 'KEEPTTL'", ""),
            script("a swap does not compare", "COUNTER-9 COUNTER-10", "ARGV[at] == format_long(value) and ", ""),
            script("everyone is first", "DEDUP-1", "applies = is_free\nelseif", "applies = true\nelseif"),
            script(
                    "any attempt may end the work",
                    "DEDUP-2",
                    "local is_mine = found and found.attempt == attempt",
                    "local is_mine = true"),
            script("a retry cannot replace an unheard claim", "DEDUP-3", "found.claim == ARGV[i]", "false"),
            script("giving back frees anyone's key", "DEDUP-3", "parse_record(stored).claim == ARGV[4]", "true"),
            script(
                    "a caller's key leaves the plain key free",
                    "DEDUP-5",
                    "#KEYS == (request_key and 4 or 3) and KEYS[2]",
                    "false"),
            script("any request is taken for the first", "DEDUP-7", "first_request ~= request", "false"),
            script("a receipt holds the result", "DEDUP-6", "{0, now, outcome, ''}", "{0, now, outcome, result}"),
            script("an unheard claim is never given back", "DEDUP-4", "parse_record(stored).claim == ARGV[4]", "false"),
            script(
                    "a sent message is never due",
                    "QUEUE-1 QUEUE-2 QUEUE-3 QUEUE-20 QUEUE-21",
                    "redis.call('ZADD', queue.due, unpack(due))",
                    ""),
            script(
                    "a delay is ignored",
                    "QUEUE-4 QUEUE-11 QUEUE-13",
                    "return delay == 0 and queue.millis or math.ceil(queue.now / 1000) + delay",
                    "return queue.millis"),
            script(
                    "a stale delivery can settle",
                    "QUEUE-5",
                    "if message and message.claim == claim then",
                    "if message then"),
            script(
                    "the newest comes first",
                    "QUEUE-6 QUEUE-12 WORKER-15",
                    "1e13 + message.due)",
                    "1e13 + (message.due + 0 > queue.millis and message.due or 2e12 - message.due))"),
            script(
                    "a message that is given back keeps its attempt",
                    "QUEUE-8 WORKER-2",
                    "message.attempt - 1, '-'",
                    "message.attempt, '-'"),
            script(
                    "a dead letter is dropped",
                    "QUEUE-14 WORKER-1 WORKER-7",
                    "redis.call('ZADD', queue.dead, unpack(dead))",
                    ""),
            script(
                    "a cancel walks the backlog",
                    "QUEUE-15",
                    "elseif action == 'cancel' and state ~= 2 or action == 'purge' and state == 3 then",
                    "elseif action == 'cancel' and state ~= 2 or action == 'purge' and state == 3 then for i = 0, queue.due_count / 100 do redis.call('ZRANGE', queue.due, i, i) end"),
            script(
                    "an empty queue is always about to be due",
                    "QUEUE-16",
                    "return time < math.huge and time or 0",
                    "return queue.millis + 20"),
            script(
                    "a poll is not told what falls due",
                    "QUEUE-19",
                    "return time < math.huge and time or 0",
                    "return 0"),
            script(
                    "expired messages go two at a time",
                    "QUEUE-18",
                    "math.max(least_looked_at, wanted + 1)",
                    "wanted + 1"),
            script(
                    "a settlement shortens a larger bucket's life",
                    "LIMIT-18",
                    "expiry or time + time_to_fill",
                    "time + time_to_fill"),
            script(
                    "a reply loses its nils",
                    "SCRIPT-1",
                    "else\n    reply[size + 1] = 0",
                    "else\n    reply[size + 1], reply[size + 2] = 1, 0"),
            script(
                    "a bulk key is free for all",
                    "DEDUP-8 DEDUP-11",
                    "known[entry] = expiry > now_ms",
                    "known[entry] = false"),
            script(
                    "an unheard bulk claim counts",
                    "DEDUP-9",
                    "not string.find(orphans, ' ' .. claim .. ' ', 1, true)",
                    "true"),
            script("a bulk key never expires", "DEDUP-10", "known[entry] = expiry > now_ms", "known[entry] = true"),
            script("a bulk hash in use is never emptied", "DEDUP-10", "hash, life = other, 0", ""),
            script("a forced release finds nobody", "ELECTION-5", "was_held and 1 or 0, lock.last", "0, lock.last"),
            script("a map reads as an array", "SCRIPT-6", "if not keyed then", "if true then"),
            script(
                    "an error loses its line",
                    "SCRIPT-2",
                    "end, with_line_number)",
                    "end, function() return 'failed' end)"));

    private DataMutants() {}
}
