package dev.baton.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/** One of Baton's operations. Its source starts with the line {@code -- baton} and the operation's name. */
public enum Script implements Program {
    CLOCK("clock", true),
    COUNTER_GET("counter/get", true),
    COUNTER_WRITE("counter/write", false),
    DEDUP_BULK_FREE("dedup/bulk_free", false),
    DEDUP_BULK_TAKE("dedup/bulk_take", false),
    DEDUP_GIVE_BACK("dedup/give_back", true),
    DEDUP_WRITE("dedup/write", false),
    FLEET_CHANGE("fleet/change", true),
    FLEET_COMPUTE("fleet/compute", false),
    FLEET_FORGET("fleet/forget", true),
    FLEET_LEAVE("fleet/leave", true),
    FLEET_MEMBERS("fleet/members", true),
    FLEET_RENEW("fleet/renew", true),
    FLEET_VALUE("fleet/value", true),
    INVENTORY_READ("inventory/read", true),
    INVENTORY_WRITE("inventory/write", false),
    JOURNAL_CONTROL("journal/control", false),
    JOURNAL_READ("journal/read", true),
    KEYSPACE_FIND("keyspace/find", true),
    KEYSPACE_PROVE("keyspace/prove", false),
    KEYSPACE_SEAL("keyspace/seal", false),
    LATCH_COUNT("latch/count", false),
    LATCH_INSPECT("latch/inspect", true),
    LATCH_READ("latch/read", true),
    LEDGER_INSPECT("ledger/inspect", true),
    LEDGER_READ("ledger/read", true),
    LEDGER_WRITE("ledger/write", false),
    LIMIT_ABSORB("limit/absorb", false),
    LIMIT_ACQUIRE("limit/acquire", false),
    LIMIT_ACQUIRE_MANY("limit/acquire_many", false),
    LIMIT_BLOCK("limit/block", false),
    LIMIT_COPY("limit/copy", true),
    LIMIT_DEFINITIONS("limit/definitions", true),
    LIMIT_HAND_OVER("limit/hand_over", false),
    LIMIT_INSPECT("limit/inspect", true),
    LIMIT_PEEK("limit/peek", true),
    LIMIT_PUBLISH("limit/publish", false),
    LIMIT_REQUEST("limit/request", false),
    LIMIT_REQUEST_WHEN_FULL("limit/request_when_full", true),
    LIMIT_RESET("limit/reset", true),
    LIMIT_SETTLE("limit/settle", true),
    LIMIT_TAKE_OVER("limit/take_over", false),
    LOCK_ACQUIRE("lock/acquire", false),
    LOCK_ACQUIRE_MANY("lock/acquire_many", false),
    LOCK_FORCE_RELEASE("lock/force_release", true),
    LOCK_INSPECT("lock/inspect", true),
    LOCK_POLL("lock/poll", true),
    LOCK_RELEASE("lock/release", true),
    LOCK_RELEASE_MANY("lock/release_many", true),
    LOCK_RENEW("lock/renew", true),
    LOCK_RENEW_MANY("lock/renew_many", true),
    LOCK_RESTORE("lock/restore", true),
    LOCK_REVOKE("lock/revoke", true),
    LOCK_TRANSFER("lock/transfer", false),
    PRIMARY_CHECK("primary/check", true),
    PRIMARY_CONFIRM("primary/confirm", true),
    PRIMARY_ECHO("primary/echo", true),
    QUEUE_BATCH("queue/batch", false),
    QUEUE_BATCH_LIST("queue/batch_list", true),
    QUEUE_BATCH_STATUS("queue/batch_status", true),
    QUEUE_CHANGE("queue/change", true),
    QUEUE_CLAIM("queue/claim", true),
    QUEUE_CLEAR_DEAD("queue/clear_dead", true),
    QUEUE_CONTROL("queue/control", true),
    QUEUE_EXPIRE("queue/expire", true),
    QUEUE_EXTEND("queue/extend", true),
    QUEUE_FIND("queue/find", true),
    QUEUE_GROUP_READ("queue/group_read", true),
    QUEUE_GROUP_WRITE("queue/group_write", true),
    QUEUE_HEARTBEAT("queue/heartbeat", true),
    QUEUE_LIST("queue/list", true),
    QUEUE_PROGRESS("queue/progress", true),
    QUEUE_SCHEDULE_DECLARE("queue/schedule_declare", false),
    QUEUE_SCHEDULE_LEAVE("queue/schedule_leave", true),
    QUEUE_SCHEDULE_LIST("queue/schedule_list", true),
    QUEUE_SCHEDULE_REMOVE("queue/schedule_remove", true),
    QUEUE_SEND("queue/send", false),
    QUEUE_SETTLE("queue/settle", true),
    QUEUE_STATS("queue/stats", true),
    QUEUE_STATUS("queue/status", true),
    QUEUE_THROUGHPUT("queue/throughput", true),
    QUEUE_TICK("queue/tick", false),
    QUEUE_WORKER_LIST("queue/worker_list", true),
    VERSION_ACCEPT_LOSS("version/accept_loss", false),
    VERSION_CHECK("version/check", true);

    /** Whether it adds so little that it may run when the server's memory is full. */
    final boolean runsWhenFull;

    private final String operation;
    private final String source;
    private final String digest;
    private final boolean takesAbsentKey;

    Script(String operation, boolean runsWhenFull) {
        this.operation = operation;
        this.runsWhenFull = runsWhenFull;
        source = heading() + Sources.assemble(operation);
        digest = digestOf(source);
        takesAbsentKey = Sources.takesAbsentKey(operation);
    }

    @Override
    public String operation() {
        return operation;
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public String digest() {
        return digest;
    }

    @Override
    public boolean takesAbsentKey() {
        return takesAbsentKey;
    }

    /** Returns the script that a command names, by its digest, its source or its function. */
    public static Optional<Script> calledBy(String word) {
        return Stream.of(values())
                .filter(script -> word.equals(script.digest)
                        || word.startsWith(script.heading())
                        || word.equals(Library.function(script)))
                .findFirst();
    }

    private String heading() {
        return "-- baton " + operation + "\n";
    }

    /** Returns the SHA-1 digest of any script, in lower-case hex. */
    public static String digestOf(String source) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every Java platform has SHA-1", e);
        }
    }
}
