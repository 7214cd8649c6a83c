package dev.baton.core.store;

import dev.baton.fleet.Member;
import dev.baton.lock.LeaseOptions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;

/**
 * The rosters of all groups and partitions on the server. A group is a roster with no partitions. The calls about a seat
 * are Baton's own: they serve a join that has been admitted.
 */
public interface RosterStore {
    /** What a handle asks of one roster. */
    record Spec(ObjectName object, int partitions, LeaseOptions options) {
        @Override
        public String toString() {
            return object.toString();
        }
    }

    /** One session's entry in a roster. Its {@code id} is Baton's, and {@code memberId} the application's. */
    record Seat(Spec spec, String id, String memberId, Map<String, String> metadata) {}

    /**
     * The last change of a seat that its session has heard of. A roster that lacks it has forgotten something.
     *
     * @param stamp the server's number for that change
     */
    record Revision(long request, long stamp, Instant joined) {
        public static final Revision NONE = new Revision(0, 0, Instant.EPOCH);
    }

    /**
     * How many partitions each live seat holds, by its id.
     *
     * @param epoch changes when a member comes or goes
     */
    record Census(long version, long epoch, SortedMap<String, Integer> counts) {}

    enum Action {
        JOIN,
        UPDATE,
        /** Puts back a seat that the server has forgotten, in whole or in part. */
        RESTORE
    }

    /**
     * A request that replaces what a seat holds. It takes effect once, however often it is sent.
     *
     * @param request above that of the seat's earlier changes
     * @param tokens those of the partitions that it still holds
     * @param wanted how many more it takes, if they are free and the roster is still in {@code epoch}
     */
    record Change(Action action, long request, Revision base, Map<Integer, Long> tokens, int wanted, long epoch) {}

    /**
     * A seat has been renewed.
     *
     * @param validUntil on the client's timers
     * @param census nothing for a group, or if the caller knows this version
     */
    record Renewed(long validUntil, boolean grantsPaused, Optional<Census> census) {}

    /** A change has been made. {@code tokens} are those of all the partitions that the seat now has. */
    record Changed(Renewed renewed, Revision revision, Map<Integer, Long> tokens) {}

    /** A live member, and the tokens of its partitions. */
    record Entry(Member member, Map<Integer, Long> tokens) {}

    /** {@code partitions} is how many the members have, or had when the last one was live. It is 0 if nothing is stored. */
    record Listing(long version, int partitions, List<Entry> entries) {}

    /** Its answer is nothing if the roster does not have the seat at this revision or a later one. */
    CompletableFuture<Optional<Renewed>> renew(Seat seat, Revision revision, Optional<Census> known);

    /**
     * Its answer is nothing if the roster does not have what the change builds on, or has given one of its partitions to
     * another. It fails with a {@code ConfigurationException} if the roster has no place for the seat.
     */
    CompletableFuture<Optional<Changed>> change(Seat seat, Change change);

    CompletableFuture<Boolean> leave(Seat seat);

    /** It fails with a {@code ConfigurationException} if the members have another number of partitions. */
    CompletableFuture<Listing> list(Spec roster);

    /** As {@link #list}, for an operator, who does not know the number of partitions. */
    CompletableFuture<Listing> inspect(ObjectName roster);

    /** As {@link #list}, as Baton's own call. Its answer is {@code known} if nothing has changed. */
    CompletableFuture<Listing> listForObserver(Spec roster, Optional<Listing> known);
}
