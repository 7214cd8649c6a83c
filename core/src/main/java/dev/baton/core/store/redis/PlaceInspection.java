package dev.baton.core.store.redis;

import com.google.common.collect.Comparators;
import dev.baton.core.call.Reply;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimiterCatalog.Reading;
import dev.baton.core.store.LimiterCatalog.SubjectState;
import dev.baton.core.store.UsagePlace;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The reply of {@code limit/inspect}: what one of the two places has of a subject. */
record PlaceInspection(
        UsagePlace place, Duration blockedFor, long openReservations, List<Reading> readings, List<Long> turns) {
    static PlaceInspection read(Reply reply, LimitSet set) {
        Duration blockedFor = LimiterReplies.roundUp(reply.number());
        long openReservations = reply.number();
        List<Reading> readings = new ArrayList<>();
        List<Long> turns = new ArrayList<>();
        for (Limit limit : set.limits()) {
            boolean isStored = reply.number() == 1;
            turns.add(reply.number());
            long used = reply.number();
            Duration retryAfter = LimiterReplies.roundUp(reply.number());
            readings.add(new Reading(limit, isStored, used, retryAfter, LimiterReplies.roundUp(reply.number())));
        }
        return new PlaceInspection(set.place(), blockedFor, openReservations, readings, turns);
    }

    /** Takes each limit's usage from the place where it counts. If nothing says which that is, it is this one. */
    SubjectState mergedWith(PlaceInspection other) {
        return new SubjectState(
                IntStream.range(0, readings.size())
                        .mapToObj(index -> (yieldsTo(other, index) ? other : this).readings.get(index))
                        .toList(),
                Comparators.max(blockedFor, other.blockedFor),
                openReservations + other.openReservations);
    }

    /** A move leaves a stale copy behind. Until the new place has taken over, that copy is still the one that counts. */
    private boolean yieldsTo(PlaceInspection other, int index) {
        if (!readings.get(index).isStored() || !other.readings.get(index).isStored()) {
            return other.readings.get(index).isStored();
        }
        long turn = Math.max(turns.get(index), other.turns.get(index));
        if (turn == 0) {
            return false;
        }
        boolean isOwnTurn = turn % 2 == LimiterReplies.codeOf(place);
        return isOwnTurn ? turns.get(index) < turn : other.turns.get(index) == turn;
    }
}
