package dev.baton.core.limit;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.core.async.Timers;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimitState;
import dev.baton.core.store.ObjectKind;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocalDenialsTest {
    private static final Limit REQUESTS = Limit.parse("10/h");
    private static final Limit TOKENS = Limit.parse("900/h counting tokens");
    private static final Decision DENIAL =
            Decision.deny(List.of(new LimitState(REQUESTS, 0, ofHours(1))), REQUESTS, ofHours(1));

    private final LocalDenials denials = new LocalDenials(
            LimitSet.of(ObjectKind.LIMITER.named("api"), List.of(REQUESTS, TOKENS)),
            Timers.runByCaller(() -> 0, () -> {}),
            ofHours(1));

    @Test
    void floodOfSubjectsPushesOutTheOldest() {
        int subjects = 100_000;
        IntStream.range(0, subjects).forEach(n -> denials.note("user:" + n, Cost.of(1), DENIAL, 0));
        assertThat(IntStream.range(0, subjects).filter(n -> denials.find("user:" + n, Cost.of(1)) != null))
                .hasSizeBetween(10_000, 25_000)
                .endsWith(subjects - 1);
    }

    @Test
    void requestThatIsSmallerForAnyLimitIsNotCovered() {
        denials.note("ann", Cost.of(1).and("tokens", 500), DENIAL, 0);
        assertThat(denials.find("ann", Cost.of(2).and("tokens", 500))).isNotNull();
        assertThat(denials.find("ann", Cost.of(2).and("tokens", 499))).isNull();
    }

    @Test
    void denialByTheOutagePolicyIsNotRepeated() {
        denials.note("ann", Cost.of(1), Decision.deny(List.of(), null, ofHours(1)), 0);
        assertThat(denials.find("ann", Cost.of(1))).isNull();
    }
}
