package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Mistakes in the scripts for leases and latches. */
final class LockMutants {
    static final List<Mutant> ALL = List.of(
            script(
                    "a lock admits everyone",
                    "LOCK-1 LOCK-2 LOCK-3 LOCK-7 LOCK-8 LOCK-12 LOCK-16 SHARE-1 SHARE-4 SHARE-5 SHARE-6 SHARE-7 SHARE-8 SHARE-9 LEASE-1 LEASE-7 LEASE-8 LEASE-12 LEASE-13 ELECTION-1 ELECTION-2 ELECTION-3",
                    "return lock.used + weight <= capacity",
                    "return true",
                    "used + 0 >= capacity + 0",
                    "false"),
            script(
                    "a release does not check its owner",
                    "LOCK-4 LOCK-18 PROCESS-3",
                    "if not holder then\n    leave_line(line, ticket)",
                    "if not holder then\n  redis.call('DEL', lock.key)\n  lock.stored_summary = false\n  free_weight(lock, lock.used)"),
            script(
                    "a release frees nothing",
                    "LOCK-5 CALL-3 LEASE-11",
                    "else\n    free_weight(lock, holder.weight)",
                    "else\n  write_holder(lock, id, holder)",
                    "if minimum_hold == '0' and",
                    "if false and"),
            script(
                    "a release reports a loss",
                    "CALL-5",
                    "return {0, now, held and 1 or 0}",
                    "return {0, now, 0}",
                    "ARGV[3])\n  return {0, now, 1}",
                    "ARGV[3])\n  return {0, now, 0}"),
            script(
                    "a repeated release forgets its answer",
                    "LOCK-6",
                    " or redis.call('GET', receipt_key) == 'released'",
                    ""),
            script("a lease that is lost is renewed", "LOCK-10 LEASE-4 TOPO-14", "revoked and (-1) or 0", "now + term"),
            script(
                    "a renewal does nothing",
                    "CALL-7 LEASE-5 LEASE-9",
                    "if holder and holder.expiry > now then\n    holder.expiry = math.max",
                    "if false then\n  holder.expiry = math.max"),
            script(
                    "the last in line is served first",
                    "LOCK-13 SHARE-2",
                    "'NX', string.format('%d', position)",
                    "'NX', string.format('%d', -position)"),
            script(
                    "a poll does not report a grant",
                    "LOCK-15 WAIT-4",
                    "return holder.handed and 2 or 1, holder.token, holder.expiry",
                    "return 3, 0, lock.now + 60e6",
                    "end\n  return 0, 0, 0\nend",
                    "end\n  return 3, 0, lock.now + 60e6\nend"),
            script(
                    "a lock's key never expires",
                    "LOCK-17",
                    "redis.call('PEXPIRE', key, '10000')",
                    "redis.call('PERSIST', key)"),
            script("a token is the time", "LOCK-19", "math.max(lock.last + 1, lock.now)", "lock.now"),
            script(
                    "tokens start from one",
                    "PROCESS-2",
                    "math.max(lock.last + 1, lock.now)",
                    "1",
                    "last + 0 < now",
                    "false"),
            script(
                    "a dead client's waiters are each served",
                    "PROCESS-4",
                    "if holder.handed and line.first and client ~= line.caller then",
                    "if false then"),
            script("a silent waiter keeps its place", "SHARE-10", "now - since > 5e6", "false"),
            script("a minimum hold is ignored", "LEASE-2 LEASE-10", "held and minimum_hold ~= '0'", "false"),
            script(
                    "a transfer keeps the old lease",
                    "LEASE-3 SHARE-3",
                    "delete_holder(lock, old_id)\n  lock.used = lock.used - lease.weight + weight",
                    "lock.used = lock.used + weight"),
            script(
                    "a latch counts every call",
                    "LATCH-1 LATCH-2",
                    "redis.call('HSETNX', latch_key, participant, party)",
                    "redis.call('HSETNX', latch_key, participant .. counted, party)"),
            script(
                    "a latch's waiter seems to have just come",
                    "LATCH-3",
                    "if not redis.call('ZSCORE', idle_key, client) then",
                    "if true then"),
            script(
                    "inspection lists the line backwards",
                    "LEASE-14",
                    "most > 0 and redis.call('ZRANGE'",
                    "most > 0 and redis.call('ZREVRANGE'"),
            script(
                    "a forced release of one holder ends all",
                    "LEASE-15",
                    "local id, token = ARGV[5], ",
                    "for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do\n if field ~= ARGV[5] and field ~= '#' then redis.call('HDEL', KEYS[1], field) end\nend\nlocal id, token = ARGV[5], "),
            script(
                    "a forced release of one holder takes its minimum hold",
                    "LEASE-16",
                    "local id, token = ARGV[5], ",
                    "local id, token = redis.call('HEXISTS', KEYS[1], ARGV[5] .. '~') == 1 and ARGV[5] .. '~' or ARGV[5], "),
            script(
                    "a withdrawal leaves its waiter in line",
                    "WAIT-1 WAIT-3",
                    "if not holder then\n    leave_line(line, ticket)",
                    "if not holder then"),
            script(
                    "an acquire queues behind what its client gave up",
                    "WAIT-2",
                    "for i = 1, #given_up do",
                    "for i = 1, 0 do"),
            script(
                    "a renewal leaves a handed grant short",
                    "WAIT-5",
                    "holder.expiry = math.max(now + term, holder.handed",
                    "holder.expiry = holder.handed and holder.expiry or math.max(now + term, holder.handed"),
            script(
                    "a call serves a few waiters, and leaves the rest to the polls",
                    "WAIT-6",
                    "for _ = 1, 200 do\n    local id",
                    "for _ = 1, 10 do\n    local id",
                    "if next_id then",
                    "if false then",
                    "next_id)\n  end\n  return true",
                    "next_id)\n  end\n  return false"),
            script("inspection stops at the first page", "SHARE-11", "next_cursor, #holders", "'0', #holders"),
            script("pub/sub is required", "REFUSAL-1", "redis.pcall('PUBLISH'", "redis.call('PUBLISH'"));

    private LockMutants() {}
}
