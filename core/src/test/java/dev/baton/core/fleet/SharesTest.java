package dev.baton.core.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharesTest {
    private static final int SEEDS = 500;

    /** Some members that hold any part of the partitions. */
    private record Fleet(int partitions, SortedMap<String, Integer> held, Random random) {
        static Fleet of(Random random, int mostMembers) {
            int partitions = 1 + random.nextInt(random.nextBoolean() ? 12 : 200);
            int members = 1 + random.nextInt(mostMembers);
            SortedMap<String, Integer> held = new TreeMap<>();
            IntStream.range(0, members).forEach(i -> held.put("m" + i, 0));
            int owners = 1 + random.nextInt(members);
            for (int left = random.nextBoolean() ? partitions : random.nextInt(partitions); left > 0; left--) {
                held.merge("m" + (members - 1 - random.nextInt(owners)), 1, Integer::sum);
            }
            return new Fleet(partitions, held, random);
        }

        SortedMap<String, Integer> shares() {
            return Shares.of(partitions, held);
        }
    }

    @Test
    void sharesAddUpAndAreWithinOneOfEven() {
        forEachFleet(60, fleet -> {
            Map<String, Integer> shares = fleet.shares();
            assertThat(shares).containsOnlyKeys(fleet.held.keySet());
            assertThat(shares.values().stream().mapToInt(share -> share).sum()).isEqualTo(fleet.partitions);
            assertThat(Collections.max(shares.values()) - Collections.min(shares.values()))
                    .isLessThanOrEqualTo(1);
        });
    }

    @Test
    void noEvenSpreadMovesFewer() {
        forEachFleet(8, fleet -> {
            List<String> ids = List.copyOf(fleet.held.keySet());
            int fewest = IntStream.range(0, 1 << ids.size())
                    .filter(extra -> Integer.bitCount(extra) == fleet.partitions % ids.size())
                    .map(extra -> {
                        Map<String, Integer> spread = new TreeMap<>();
                        for (int i = 0; i < ids.size(); i++) {
                            spread.put(ids.get(i), fleet.partitions / ids.size() + ((extra >> i) & 1));
                        }
                        return revoked(fleet.held, spread);
                    })
                    .min()
                    .orElseThrow();
            assertThat(revoked(fleet.held, fleet.shares())).isEqualTo(fewest);
        });
    }

    @Test
    void aJoinMovesOnlyTheNewcomersShareAndALeaveOnlyWhatWasLeft() {
        forEachFleet(60, fleet -> {
            SortedMap<String, Integer> joined = fleet.shares();
            joined.put(fleet.random.nextBoolean() ? "a" : "z", 0);
            SortedMap<String, Integer> left = Shares.of(fleet.partitions, joined);
            assertThat(revoked(joined, left)).isEqualTo(fleet.partitions / joined.size());

            left.remove("m" + fleet.random.nextInt(fleet.held.size()));
            assertThat(revoked(left, Shares.of(fleet.partitions, left))).isZero();
        });
    }

    @Test
    void sharesStayTheSameWhileMembersMoveTowardsThemInAnyOrder() {
        forEachFleet(12, fleet -> {
            SortedMap<String, Integer> shares = fleet.shares();
            while (!fleet.held.equals(shares)) {
                String id = "m" + fleet.random.nextInt(shares.size());
                fleet.held.merge(id, Integer.signum(shares.get(id) - fleet.held.get(id)), Integer::sum);
                assertThat(fleet.shares()).isEqualTo(shares);
            }
        });
    }

    private static int revoked(Map<String, Integer> held, Map<String, Integer> shares) {
        return held.keySet().stream()
                .mapToInt(id -> Math.max(0, held.get(id) - shares.get(id)))
                .sum();
    }

    private static void forEachFleet(int mostMembers, Consumer<Fleet> property) {
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                property.accept(Fleet.of(new Random(seed), mostMembers));
            } catch (AssertionError e) {
                throw new AssertionError("With the seed " + seed, e);
            }
        }
    }
}
