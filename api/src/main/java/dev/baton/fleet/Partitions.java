package dev.baton.fleet;

import dev.baton.ConfigurationException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A fixed number of partitions, spread over up to 500 live members within one of even. A partition has one owner at a
 * time. A join or a leave moves as few as it can, and the other partitions are not interrupted.
 */
public interface Partitions {
    /** Returns these partitions' name. */
    String name();

    /** Returns how many partitions there are. They are numbered from 0. */
    int count();

    /** Returns the partition of a key, with no I/O. It is the same in every process and release. */
    int partitionOf(String key);

    /** Joins with no metadata, as {@link #join(String, Map, Listener)} does. */
    default Assignment join(String id, Listener listener) {
        return join(id, Map.of(), listener);
    }

    /**
     * Joins, and returns once others can see the member. Its partitions follow, perhaps before this returns. If this
     * throws, it does not stay a member.
     *
     * @param id any text of 1 byte to 1 KiB. Each join is a member with a share of its own, whatever its id
     * @param metadata keys and values of up to 1 KiB in all
     * @throws ConfigurationException if the live members have another number of partitions, or there are 500 of them
     */
    Assignment join(String id, Map<String, String> metadata, Listener listener);

    /**
     * Returns the owner of each partition that has one, at one moment.
     *
     * @throws ConfigurationException if the live members have another number of partitions
     */
    Map<Integer, Member> owners();

    /** Returns the asynchronous form. */
    Async async();

    /** Is told of one member's partitions, on the executor and in order. So a method that blocks delays the next. */
    interface Listener {
        /**
         * The member has gained these partitions, and keeps those that it had. Start their work and return. If this
         * throws, they are revoked, and the member takes none for a second.
         */
        void onAssigned(List<PartitionLease> leases);

        /**
         * These leases have ended, and {@link PartitionLease#isHeld} has turned false already. Stop their work before
         * returning: the next owner starts only then, however long that takes, unless the member's term runs out on the
         * server. A {@code Baton} that is closing waits for 10 seconds, and then lets the term run out.
         */
        void onRevoked(List<PartitionLease> leases);
    }

    /** One member's place and partitions. When it leaves, they are revoked first. */
    interface Assignment extends Membership {
        /** Returns the leases that it holds now, by partition, with no I/O. */
        List<PartitionLease> leases();

        /** Returns its lease on a partition if it holds that now, with no I/O. */
        Optional<PartitionLease> lease(int partition);
    }

    /** The operations of {@link Partitions}, without blocking. */
    interface Async {
        /** As {@link Partitions#join(String, Listener)}. */
        default CompletableFuture<Assignment> join(String id, Listener listener) {
            return join(id, Map.of(), listener);
        }

        /** As {@link Partitions#join(String, Map, Listener)}. If the future is cancelled, the member leaves. */
        CompletableFuture<Assignment> join(String id, Map<String, String> metadata, Listener listener);

        /** As {@link Partitions#owners}. */
        CompletableFuture<Map<Integer, Member>> owners();
    }
}
