package dev.baton.simulation;

/** A bug that the simulation must find, as a change to one source file. */
enum Mutant {
    /** A wait that times out during an outage stays in line, if the outage outlasts the term. */
    WITHDRAWAL_GIVEN_UP(
            "core/src/main/java/dev/baton/core/lock/Releases.java",
            "outlastsOutage && OutageCauses.isOutage(failure)",
            "false",
            Family.LOCK,
            "A free lock was"),

    /** A wait that has timed out returns while it is still in line, so a try that follows finds the lock taken. */
    WAIT_ENDS_IN_LINE(
            "core/src/main/java/dev/baton/core/lock/AcquisitionState.java",
            "Effect.WITHDRAW, Effect.GIVE_UP_ONCE_WITHDRAWN",
            "Effect.WITHDRAW, Effect.GIVE_UP",
            Family.LOCK,
            "A free lock was refused"),

    /** A waiter uses a handed grant of two seconds as it is, and loses its long lease to a short pause of the server. */
    SHORT_GRANT_USED(
            "core/src/main/java/dev/baton/core/lock/HandedGrants.java",
            "term.toNanos() / 3 + TIME_TO_RENEW",
            "TIME_TO_RENEW",
            Family.LOCK,
            "A lease was lost"),

    /** A combined acquire is told that it has a lock which another holds. */
    COMBINED_ACQUIRE_NOT_CHECKED(
            "lua/src/main/resources/dev/baton/lua/lock/acquire_many.lua",
            "return ask_full_lock(lock_key, line_key, summary, soonest, ticket, waits, now)",
            "return GRANTED, now, now + term",
            Family.SEVERAL_LOCKS,
            "valid at once"),

    /** An old instance that restarts during a deploy brings its schedule back. */
    OLD_SCHEDULE_RETURNS(
            "lua/src/main/resources/dev/baton/lua/queue/schedule_declare.lua",
            "not replaces and declared_rank(declarers, fingerprint)",
            "false",
            Family.SCHEDULE_CHANGE,
            "schedule"),

    /** A final failure that a framework has wrapped is retried. */
    CAUSES_NOT_SEARCHED(
            "core/src/main/java/dev/baton/core/queue/HandlerFailure.java",
            "StackTraces.chainOf(thrown)",
            "java.util.List.of(thrown)",
            Family.WORKER,
            ""),

    /** A partition is given up while the work of its revocation is still running. */
    REVOCATION_NOT_AWAITED(
            "core/src/main/java/dev/baton/core/fleet/Holdings.java",
            "if (unfinished.isEmpty()) {",
            "if (true) {",
            Family.PARTITIONS,
            "had finished its revocation"),

    /** An owner believes in a longer term than the server keeps. */
    TERM_OVERSTATED(
            "lua/src/main/resources/dev/baton/lua/fleet/renew.lua",
            "ACCEPTED, now + term",
            "ACCEPTED, now + 2 * term",
            Family.PARTITIONS,
            "two owners"),

    /** A computation stores its value although its key was forgotten. */
    FORGOTTEN_CLAIM_STORES(
            "lua/src/main/resources/dev/baton/lua/fleet/compute.lua",
            "local attempt = ARGV[6]",
            "local attempt = ARGV[6]\nfound = found or {state = RUNNING, attempt = attempt}",
            Family.COMPUTE_ONCE,
            "stale value"),

    /** A send that meets its id in flight is dropped. */
    HELD_MESSAGE_DROPPED(
            "lua/src/main/resources/dev/baton/lua/queue/include/endings.lua",
            "release_held(queue, held)",
            "remove_held(queue, held)",
            Family.DUPLICATE,
            "An update was lost"),

    /** A batch counts a member that has died as one that has succeeded. */
    DEATH_COUNTED_AS_SUCCESS(
            "lua/src/main/resources/dev/baton/lua/queue/include/batches.lua",
            "batch[ending] = batch[ending] + 1",
            "batch.succeeded = batch.succeeded + 1",
            Family.BATCH,
            "A follow-up has wrong counts"),

    /** A message that is retried goes to the back of its ordered group. */
    RETRY_LOSES_ITS_PLACE(
            "lua/src/main/resources/dev/baton/lua/queue/include/groups.lua",
            "message.keeps_place and queue.group_cap == 1",
            "false",
            Family.MESSAGE_GROUP,
            "overtaken"),

    /** A group may have one more message in flight than its cap. */
    CAP_OFF_BY_ONE(
            "lua/src/main/resources/dev/baton/lua/queue/include/groups.lua",
            "group.in_flight < queue.group_cap",
            "group.in_flight <= queue.group_cap",
            Family.MESSAGE_GROUP,
            "over its cap"),

    /** A write that is sent again runs again. */
    RECEIPT_NOT_CHECKED(
            "lua/src/main/resources/dev/baton/lua/counter/write.lua",
            "early_reply(read_receipt(),",
            "early_reply(false,",
            Family.COUNTER,
            "not linearizable"),

    /** A copy that comes after its call has timed out still runs. */
    DEADLINE_NOT_CHECKED(
            "lua/src/main/resources/dev/baton/lua/counter/write.lua",
            "check_call(now)",
            "OK",
            Family.COUNTER,
            "not linearizable");

    /** Its path from the repository's root. */
    final String file;

    final String original;
    final String replacement;
    final Family family;

    /** Words of the violation that it must cause. */
    final String violation;

    Mutant(String file, String original, String replacement, Family family, String violation) {
        this.file = file;
        this.original = original;
        this.replacement = replacement;
        this.family = family;
        this.violation = violation;
    }
}
