package dev.baton.tck.run;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What all the trials of a run share.
 *
 * @param full whether this is the long run
 * @param uri the servers to use, in place of the TCK's own
 */
public record Settings(
        long seed,
        boolean full,
        boolean functions,
        @Nullable String uri) {
    /** Reads the system properties {@code baton.tck.seed}, {@code baton.tck.full} and {@code baton.tck.uri}. */
    public static Settings fromSystemProperties() {
        String seed = System.getProperty("baton.tck.seed");
        return new Settings(
                seed == null ? randomSeed() : Long.parseLong(seed),
                Boolean.getBoolean("baton.tck.full"),
                Boolean.getBoolean("baton.tck.functions"),
                System.getProperty("baton.tck.uri"));
    }

    /** Returns a seed that is short enough to type. */
    public static long randomSeed() {
        return ThreadLocalRandom.current().nextLong(1_000_000_000);
    }

    /** Never shows the URI, which may hold a password. */
    @Override
    public String toString() {
        return "seed " + seed + (full ? ", long run" : "") + (functions ? ", as Functions" : "")
                + (uri == null ? "" : ", on the given server");
    }
}
