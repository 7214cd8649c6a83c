package dev.baton.acceptance.release;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.console.operator.Operator;
import dev.baton.console.operator.limit.LimitOperations;
import dev.baton.limit.Cost;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.time.Duration;
import java.util.List;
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
    void operatorReadsAndResetsUsageOfTheFirstReleaseWhichPublishesNothing() {
        Step<Baton, RateLimiter> api =
                baton -> baton.limiter("operated", Limit.parse("50 per 1h sliding"), Limit.parse("90/d shared"));
        RELEASES.old().run(baton -> api.apply(baton).tryAcquire("ann", 50));

        String seen = RELEASES.main().call(baton -> Operating.usageThenReset(baton, "operated", "ann"));

        assertThat(seen).isEqualTo("[bucket 1d shared: 50, sliding 1h: 50]");
        long left = RELEASES.old()
                .call(baton -> api.apply(baton).peek("ann").limits().get(0).remaining());
        assertThat(left).isEqualTo(50);
    }

    /** Apart from the test's class, which the first release must be able to load. */
    private static final class Operating {
        static String usageThenReset(Baton baton, String name, String subject) {
            LimitOperations limits = new Operator(baton).limits();
            List<String> usage = limits.subject(name, subject, true).unexplained().stream()
                    .map(each -> each.window().describe() + ": " + each.used())
                    .toList();
            limits.reset(name, subject, false);
            return usage.toString();
        }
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
