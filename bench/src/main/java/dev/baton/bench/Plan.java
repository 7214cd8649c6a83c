package dev.baton.bench;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How a run is made.
 *
 * @param only a pattern for the names of the contenders that take part
 * @param brief whether only Jedis and the peers that a target names take part
 * @param smoke whether everything is tiny, so that the run shows only that it works
 * @param firstRelease which races beside this one, if it is at hand
 */
record Plan(
        Bed.Layout layout,
        int rounds,
        Duration round,
        String only,
        boolean brief,
        boolean smoke,
        Optional<OtherRelease> firstRelease) {
    /** Returns the most rounds that a warm-up takes. */
    int warmUps() {
        return smoke ? 0 : 20;
    }

    List<String> drivers() {
        return brief ? List.of("jedis") : Bed.DRIVERS;
    }

    int sized(int size) {
        return smoke ? Math.max(5, size / 1000) : size;
    }
}
