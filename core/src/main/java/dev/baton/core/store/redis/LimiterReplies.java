package dev.baton.core.store.redis;

import dev.baton.core.call.Reply;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimitState;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.store.LimiterStore.Answer;
import dev.baton.core.store.LimiterStore.Ruling;
import dev.baton.core.store.UsagePlace;
import dev.baton.internal.Checks;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Reads the replies of {@code limit/acquire}, {@code limit/request} and {@code limit/peek}. A reply says once what each limit had left, and
 * then gives a verdict for each entry.
 */
record LimiterReplies(LimitSet set) {
    /** As a reply's first value: some entry was allowed. */
    static final long CHARGED = 1;

    /** As a reply's first value: some usage is counted in the other place, and the carried limits' turns follow. */
    private static final long ELSEWHERE = 2;

    /** Any other verdict is the microseconds to wait, times the most limits, plus the index of the one that denies.
     * During a block it is the microseconds alone, made negative. */
    private static final long ALLOWED = 0;

    /** Where each limit stands after the entries that have been read so far, or else what must be moved. */
    private static final class Tally {
        final List<LimitStatus> limits = new ArrayList<>();
        List<LimiterStore.Turn> elsewhere = List.of();
    }

    /** Returns what scripts call a place. A turn is that place's if it leaves this remainder when divided by two. */
    static int codeOf(UsagePlace place) {
        return place == UsagePlace.SUBJECT_SLOT ? 0 : 1;
    }

    Answer<Decision> decision(Reply reply, Cost cost) {
        return read(reply, tally -> readDecision(reply, tally, cost));
    }

    Answer<Ruling> ruling(Reply reply, Cost cost) {
        return read(reply, tally -> readRuling(reply, tally, cost));
    }

    Answer<List<Ruling>> rulings(Reply reply, List<LimiterStore.Waiting> waiters) {
        return read(
                reply,
                tally -> waiters.stream()
                        .map(waiter -> readRuling(reply, tally, waiter.demand().cost()))
                        .toList());
    }

    /** Reads the reply of {@code limit/settle}. */
    Answer<Boolean> settlement(Reply reply) {
        long outcome = reply.number();
        return outcome == ELSEWHERE ? new Answer<>(null, readTurns(reply)) : Answer.of(outcome == CHARGED);
    }

    private <T> Answer<T> read(Reply reply, Function<Tally, T> readEntries) {
        Tally tally = reply.header(Tally.class, this::readTally);
        return tally.limits.isEmpty() ? new Answer<>(null, tally.elsewhere) : Answer.of(readEntries.apply(tally));
    }

    private Ruling readRuling(Reply reply, Tally tally, Cost cost) {
        return new Ruling(readDecision(reply, tally, cost), reply.number(), reply.text());
    }

    private Decision readDecision(Reply reply, Tally tally, Cost cost) {
        long verdict = reply.number();
        if (verdict == ALLOWED) {
            tally.limits.replaceAll(before -> new LimitState(
                    before.limit(), before.remaining() - cost.amountFor(before.limit()), before.resetAfter()));
            return Decision.allow(tally.limits);
        } else if (verdict < 0) {
            return Decision.blocked(tally.limits, roundUp(-verdict));
        }
        Limit deniedBy = set.limits().get((int) (verdict % LimitSet.MOST_LIMITS));
        return Decision.deny(tally.limits, deniedBy, roundUp(verdict / LimitSet.MOST_LIMITS));
    }

    private Tally readTally(Reply reply) {
        Tally tally = new Tally();
        if (reply.number() == ELSEWHERE) {
            tally.elsewhere = readTurns(reply);
        } else {
            for (Limit limit : set.limits()) {
                tally.limits.add(new LimitState(limit, Math.max(0, reply.number()), roundUp(reply.number())));
            }
        }
        return tally;
    }

    private List<LimiterStore.Turn> readTurns(Reply reply) {
        return set.carried().stream()
                .map(limit -> new LimiterStore.Turn(limit, reply.number()))
                .filter(turn -> turn.number() % 2 != codeOf(set.place()))
                .toList();
    }

    static Duration roundUp(long micros) {
        return Duration.ofMillis(Math.min((micros + 999) / 1000, Checks.LONGEST.toMillis()));
    }
}
