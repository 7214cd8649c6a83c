package dev.baton.core.primary;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Optional;

/** Servers and times for the tests of this package. */
final class Facts {
    private Facts() {}

    /** Returns a time on a server's clock, which is far from 0 as a real one is. */
    static long at(double seconds) {
        return SECONDS.toMicros(1_000_000) + Math.round(seconds * 1e6);
    }

    /** A server that has never been a replica. */
    static ServerFacts started(String runId, double seconds, int replicas) {
        return new ServerFacts(
                runId, Optional.empty(), at(seconds), Optional.empty(), replicas, replicas, false, false, false, "");
    }

    /** The first server, with one replica in sync and another that is catching up. */
    static ServerFacts withASecondReplicaCatchingUp() {
        return new ServerFacts("first", Optional.empty(), at(0), Optional.empty(), 2, 1, false, false, false, "");
    }

    /** A server that was a replica. */
    static ServerFacts promoted(String runId, double startedAt) {
        return new ServerFacts(runId, Optional.empty(), at(startedAt), Optional.empty(), 0, 0, false, true, false, "");
    }
}
