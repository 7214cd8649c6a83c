package dev.baton.console.operator.lock;

import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.RosterStore;
import dev.baton.fleet.Member;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The live members of a group or of partitions, at one moment.
 *
 * @param partitions how many there are. It is 0 for a group, and where nothing is stored
 * @param seats in the order of the members' ids
 */
public record RosterReport(ObjectKind kind, String name, int partitions, List<Seat> seats) {
    /** A member, with the token of each partition that it owns. */
    public record Seat(Member member, SortedMap<Integer, Long> tokens) {}

    /** One partition's owner. */
    public record Ownership(Member member, long token) {
        /** A token is the server's time in microseconds, or just above if several were given out at once. */
        public Instant since() {
            return Instant.EPOCH.plus(token, ChronoUnit.MICROS);
        }
    }

    /** A partition, by its number. */
    public record Partition(int number, Optional<Ownership> owner) {}

    static RosterReport of(ObjectName roster, RosterStore.Listing listing) {
        List<Seat> seats = listing.entries().stream()
                .map(entry -> new Seat(entry.member(), new TreeMap<>(entry.tokens())))
                .sorted(Comparator.comparing((Seat seat) -> seat.member().id())
                        .thenComparing(seat -> seat.member().since()))
                .toList();
        return new RosterReport(roster.kind(), roster.name(), listing.partitions(), seats);
    }

    /** Returns every partition in order. After a restart two members may list one, and the higher token owns it. */
    public List<Partition> owners() {
        Map<Integer, Ownership> owners = new HashMap<>();
        for (Seat seat : seats) {
            seat.tokens.forEach((number, token) -> owners.merge(
                    number, new Ownership(seat.member, token), (one, other) -> one.token > other.token ? one : other));
        }
        return IntStream.range(0, partitions)
                .mapToObj(number -> new Partition(number, Optional.ofNullable(owners.get(number))))
                .toList();
    }

    /** Returns the numbers of the partitions that no live member owns. */
    public List<Integer> unowned() {
        return owners().stream()
                .filter(partition -> partition.owner.isEmpty())
                .map(Partition::number)
                .toList();
    }

    /** Returns ascending numbers as text such as {@code 0-3, 7}. */
    public static String ranges(Collection<Integer> ascending) {
        List<Integer> numbers = List.copyOf(ascending);
        List<String> ranges = new ArrayList<>();
        int start = 0;
        for (int end = 0; end < numbers.size(); end++) {
            if (end + 1 == numbers.size() || numbers.get(end + 1) != numbers.get(end) + 1) {
                ranges.add(numbers.get(start) + (end > start ? "-" + numbers.get(end) : ""));
                start = end + 1;
            }
        }
        return String.join(", ", ranges);
    }
}
