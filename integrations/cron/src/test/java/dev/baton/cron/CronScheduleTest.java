package dev.baton.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronScheduleTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @CsvSource({
        "0 9 * * mon, 2026-01-01T00:00:00Z, 2026-01-05T08:00:00Z",
        "' 0  9 * * MON ', 2026-07-01T00:00:00Z, 2026-07-06T07:00:00Z",
        "*/10 * * * * *, 2026-01-01T00:00:09.999Z, 2026-01-01T00:00:10Z",
        "*/10 * * * * *, 2026-01-01T00:00:10Z, 2026-01-01T00:00:20Z",
        "* * * * * *, 2026-01-01T00:00:10.5Z, 2026-01-01T00:00:11Z",
        "@Daily, 2026-01-01T00:00:00Z, 2026-01-01T23:00:00Z",
        "30 2 * * *, 2026-03-28T12:00:00Z, 2026-03-30T00:30:00Z",
        "30 2 * * *, 2026-10-25T00:30:00Z, 2026-10-26T01:30:00Z"
    })
    void nextTickIsInTheZoneAndSkipsOrRepeatsNoneAtAClockChange(String expression, Instant after, Instant next) {
        assertThat(CronSchedule.of(expression, BERLIN).next(after)).contains(next);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "61 * * * *", "every day"})
    void badExpressionIsNamed(String expression) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CronSchedule.of(expression, BERLIN))
                .withMessageStartingWith("\"" + expression + "\" is not");
    }
}
