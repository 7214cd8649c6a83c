package dev.baton.core.store.redis;

import dev.baton.core.call.Reply;
import dev.baton.lock.LatchStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The reply of {@code latch/inspect}. */
record StoredLatch(
        OptionalInt count,
        long counted,
        List<LatchStatus.Party> participants,
        long waiters,
        List<LatchStatus.Party> waiting,
        Optional<Duration> expiresIn)
        implements LatchStatus {

    /** {@code count} is 0 for a party of version 0.1. */
    private record StoredParty(String name, Optional<Instant> since, int count, Optional<String> process)
            implements LatchStatus.Party {}

    static LatchStatus read(Reply reply) {
        Optional<Duration> expiresIn =
                Optional.of(Duration.ofMillis(reply.number())).filter(left -> !left.isNegative());
        long counted = reply.number();
        List<StoredParty> participants = reply.list(reply.number(), StoredLatch::readParty);
        long waiters = reply.number();
        List<StoredParty> waiting = new ArrayList<>();
        while (reply.hasMore()) {
            waiting.add(readParty(reply));
        }
        OptionalInt count = Stream.concat(participants.stream(), waiting.stream())
                .mapToInt(StoredParty::count)
                .filter(given -> given > 0)
                .max();
        return new StoredLatch(count, counted, earliestFirst(participants), waiters, earliestFirst(waiting), expiresIn);
    }

    private static StoredParty readParty(Reply reply) {
        return new StoredParty(
                reply.text(),
                Optional.of(reply.time()).filter(Instant.EPOCH::isBefore),
                (int) reply.number(),
                Optional.of(reply.text()).filter(process -> !process.isEmpty()));
    }

    private static List<LatchStatus.Party> earliestFirst(List<StoredParty> parties) {
        return List.copyOf(parties.stream()
                .sorted(Comparator.comparing((StoredParty party) -> party.since.orElse(Instant.EPOCH))
                        .thenComparing(StoredParty::name))
                .toList());
    }
}
