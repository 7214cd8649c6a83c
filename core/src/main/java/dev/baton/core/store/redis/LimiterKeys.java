package dev.baton.core.store.redis;

import dev.baton.core.store.LimitSet;
import dev.baton.core.store.UsagePlace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of a limiter's subjects, in one of the two places.
 *
 * @param startOfSubjects see {@link Keyspace#startOfSubjects} */
record LimiterKeys(String startOfSubjects, LimitSet set, List<StoredLimit> limits, List<StoredLimit> carried) {
    private static final String BLOCK = ":#blocked";
    private static final String RESERVATIONS = ":#reserved";
    private static final String LINE = ":#line";

    /** Returns the subject whose block a limiter's key is, in either place. */
    static Optional<String> blockedSubject(Keyspace.Parsed key) {
        if (key.part().equals(BLOCK)) {
            return key.nameAndSubject().map(Map.Entry::getValue).filter(subject -> !subject.isEmpty());
        }
        return key.part().startsWith(BLOCK + ":")
                ? Optional.of(key.part().substring(BLOCK.length() + 1))
                : Optional.empty();
    }

    /** Returns the key of each limit, then the turns, and then the block. */
    List<String> of(String subject) {
        String start = start(subject);
        String end = end(subject);
        List<String> keys = new ArrayList<>(limits.size() + carried.size() + 1);
        for (StoredLimit each : limits) {
            keys.add(each.limit().isShared() ? start + each.part() : start + each.part() + end);
        }
        for (StoredLimit each : carried) {
            keys.add(start + each.turnPart() + end);
        }
        keys.add(start + BLOCK + end);
        return keys;
    }

    /** Returns the keys that a reset removes. */
    List<String> toReset(String subject) {
        List<String> keys = new ArrayList<>(List.of(block(subject), reservations(subject)));
        limits.stream().filter(each -> !each.limit().isShared()).forEach(each -> keys.add(key(subject, each.part())));
        return keys;
    }

    String block(String subject) {
        return key(subject, BLOCK);
    }

    String reservations(String subject) {
        return key(subject, RESERVATIONS);
    }

    String line(String subject) {
        return key(subject, LINE);
    }

    String key(String subject, String part) {
        return start(subject) + part + end(subject);
    }

    private String start(String subject) {
        return Keyspace.keyOfSubject(startOfSubjects, set.place() == UsagePlace.SUBJECT_SLOT ? subject : "");
    }

    private String end(String subject) {
        return set.place() == UsagePlace.SUBJECT_SLOT ? "" : ":" + subject;
    }
}
