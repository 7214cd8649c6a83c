package dev.baton.acceptance.release;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.limit.Cost;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the first release sees of a limiter's debts, settlements, units and blocks, of which it knows nothing. */
class SharedLimitersTest {
    @RegisterExtension
    static final TwoReleases RELEASES = new TwoReleases();

    @ParameterizedTest
    @CsvSource({"10 per 10h, 41", "10 per 10h fixed, 10", "10 per 10h sliding, 10"})
    void debtDeniesTheFirstRelease(String limit, int hours) {
        Step<Baton, RateLimiter> api = baton -> baton.limiter("debt", Limit.parse(limit));
        RELEASES.main().run(baton -> api.apply(baton).reserve("ann", 9).settle(50));
        Duration wait =
                RELEASES.old().call(baton -> api.apply(baton).tryAcquire("ann").retryAfter());
        assertThat(wait)
                .isBetween(ofHours(hours).minusMinutes(1), ofHours(hours).plus(ofMinutes(1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"10 per 10h", "10 per 10h fixed", "10 per 10h sliding"})
    void settlementFreesItsOwnPermitsAndNotThoseOfTheFirstRelease(String limit) {
        Step<Baton, RateLimiter> api = baton -> baton.limiter("lower", Limit.parse(limit));
        String text =
                RELEASES.main().call(baton -> api.apply(baton).reserve("ann", 6).export());
        Step<Baton, Long> takeThree =
                baton -> api.apply(baton).tryAcquire("ann", 3).remaining();
        assertThat(RELEASES.old().call(takeThree)).isEqualTo(1);
        RELEASES.main().run(baton -> baton.importReservation(text).settle(0));
        assertThat(RELEASES.old().call(takeThree)).isEqualTo(4);
        assertThat(RELEASES.main().call(takeThree)).isEqualTo(1);
    }

    @Test
    void firstReleaseGoesByItsLimitsDuringABlock() {
        Step<Baton, RateLimiter> api = baton -> baton.limiter("block", Limit.fixedWindow(2, ofDays(1)));
        Step<Baton, Boolean> ask = baton -> api.apply(baton).tryAcquire("ann").allowed();
        RELEASES.main().run(baton -> api.apply(baton).blockFor("ann", ofHours(1)));
        assertThat(RELEASES.old().call(ask)).isTrue();
        assertThat(RELEASES.main().call(ask)).isFalse();
        assertThat(RELEASES.old().call(ask)).isTrue();
        assertThat(RELEASES.old().call(ask)).isFalse();
    }

    @Test
    void limitWithAUnitIsApartFromThoseOfTheFirstRelease() {
        RELEASES.main()
                .run(baton -> baton.limiter("units", Limit.parse("10/d"), Limit.parse("900/d counting tokens"))
                        .tryAcquire("ann", Cost.of(1).and("tokens", 500)));
        long left = RELEASES.old()
                .call(baton ->
                        baton.limiter("units", Limit.parse("10/d")).peek("ann").remaining());
        assertThat(left).isEqualTo(9);
    }
}
