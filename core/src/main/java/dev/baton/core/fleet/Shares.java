package dev.baton.core.fleet;

import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Works out how many partitions each member is to hold. Every member does so for itself, so there is no leader.
 *
 * <p>All get the same number, and the remainder goes to some, one each. Only what a member holds above its share moves,
 * so the remainder goes first to those who hold that much already. Other ties go by id and not by what is held. The
 * shares therefore stay the same while members move towards them, and members that look at different times agree.
 */
final class Shares {
    private Shares() {}

    /** Takes how many partitions each member holds, by its id, and returns its share. There is at least one member. */
    static SortedMap<String, Integer> of(int partitions, SortedMap<String, Integer> held) {
        int even = partitions / held.size();
        int remainder = partitions % held.size();
        List<String> byClaimToRemainder = held.keySet().stream()
                .sorted(Comparator.comparing(id -> held.getOrDefault(id, 0) <= even))
                .toList();
        SortedMap<String, Integer> shares = new TreeMap<>();
        for (int place = 0; place < byClaimToRemainder.size(); place++) {
            shares.put(byClaimToRemainder.get(place), place < remainder ? even + 1 : even);
        }
        return shares;
    }
}
