package dev.baton.simulation;

import java.util.function.Function;

/** The kinds of workload. */
enum Family {
    LOCK(run -> new LockWorkload(run, LockKind.mutex("mutex"))),
    SEVERAL_LOCKS(SeveralLocksWorkload::new),
    MULTI_LOCK(run -> new LockWorkload(run, LockKind.multiLock())),
    READ_WRITE_LOCK(run -> new LockWorkload(run, LockKind.readWriteLock())),
    SEMAPHORE(run -> new LockWorkload(run, LockKind.semaphore())),
    ELECTION(ElectionWorkload::new),
    GROUP(GroupWorkload::new),
    PARTITIONS(PartitionWorkload::new),
    COMPUTE_ONCE(ComputeWorkload::new),
    LATCH(LatchWorkload::new),
    QUOTA(QuotaWorkload::new),
    RATE_LIMIT(RateLimitWorkload::new),
    SEVERAL_SUBJECTS(SeveralSubjectsWorkload::new),
    COUNTER(CounterWorkload::new),
    LEDGER(LedgerWorkload::new),
    INVENTORY(InventoryWorkload::new),
    DEDUPLICATOR(DeduplicatorWorkload::new),
    BULK_DEDUPLICATOR(BulkDeduplicatorWorkload::new),
    QUEUE(QueueWorkload::new),
    WORKER(WorkerWorkload::new),
    DUPLICATE(DuplicateWorkload::new),
    BATCH(BatchWorkload::new),
    MESSAGE_GROUP(MessageGroupWorkload::new),
    SCHEDULE(ScheduleWorkload::new),
    SCHEDULE_CHANGE(ScheduleChangeWorkload::new),
    USER_SCRIPT(UserScriptWorkload::new);

    @SuppressWarnings("ImmutableEnumChecker") // the functions have no state
    private final Function<Simulation, Workload> workload;

    Family(Function<Simulation, Workload> workload) {
        this.workload = workload;
    }

    /** Seeds take the families in turn, so any range of seeds covers them evenly. */
    static Family of(long seed) {
        return values()[Math.floorMod(seed, values().length)];
    }

    Workload workload(Simulation run) {
        return workload.apply(run);
    }
}
