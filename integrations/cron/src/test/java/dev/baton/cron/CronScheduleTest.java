package dev.baton.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.queue.Schedule;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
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
        "30 2 * * *, 2026-03-28T12:00:00Z, 2026-03-29T01:00:00Z",
        "30 2 * * *, 2026-03-29T01:00:00Z, 2026-03-30T00:30:00Z",
        "0 30 2 * * *, 2026-10-25T00:30:01Z, 2026-10-26T01:30:00Z",
        "30 2 * * *, 2026-10-25T01:10:00Z, 2026-10-26T01:30:00Z",
        "*/30 * * * *, 2026-10-25T00:30:00Z, 2026-10-25T01:00:00Z",
        "30 * * * *, 2026-10-25T00:30:00Z, 2026-10-25T01:30:00Z",
        "@hourly, 2026-10-25T00:00:00Z, 2026-10-25T01:00:00Z",
        "30 2 * * *, 2026-10-25T00:30:00Z, 2026-10-26T01:30:00Z"
    })
    void nextTickIsInTheZoneAndSkipsOrRepeatsNoneAtAClockChange(String expression, Instant after, Instant next) {
        assertThat(CronSchedule.of(expression, BERLIN).next(after)).contains(next);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        0 9 * * sun-thu   | 1 4 5 6 7 8 11
        0 9 * * sat-sun   | 3 4 10 11
        0 9 * * */2       | 1 3 4 6 8 10 11
        0 0 9 * * */2     | 2 4 5 7 9 11
        0 9 2 * mon       | 2 5 12
        0 0 9 1-7 * mon   | 5 2
        0 9 */2 * mon     | 5 19 9
        0 9 1-31/2 * tue  | 1 3 5 6 7
        0 0 9 L * ?       | 31 28
        0 0 9 LW * ?      | 30 27
        0 0 9 ? * fri#5   | 30 29
        @weekly           | 4 11
        """)
    void daysFromJanuary2026(String expression, String days) {
        Schedule schedule = CronSchedule.of(expression, BERLIN);
        Instant time = Instant.parse("2026-01-01T00:00:00Z");
        for (String day : days.split(" ", -1)) {
            time = schedule.next(time).orElseThrow();
            assertThat(time.atZone(BERLIN).getDayOfMonth()).hasToString(day);
        }
    }

    @Test
    void theRarestDateIsFound() {
        assertThat(CronSchedule.of("0 0 0 29 2 sun", ZoneId.of("UTC")).next(Instant.parse("2088-03-01T00:00:00Z")))
                .contains(Instant.parse("2128-02-29T00:00:00Z"));
    }

    @Test
    void anIntervalThatTheClocksAlwaysSkipNeverTicks() {
        assertThat(CronSchedule.of("0 * 2 ? 3 sunL", BERLIN).next(Instant.now()))
                .isEmpty();
    }

    @Test
    void aScheduleIsDescribedByItsExpressionAndZone() {
        assertThat(CronSchedule.of(" 0 9  * * MON", BERLIN).description()).contains("0 9 * * mon in Europe/Berlin");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "61 * * * *",
                "every day",
                "0 0 9 ? * fri#",
                "0 30 2 ?,15 * ?",
                "0 9 L * *",
                "0 9 ? * mon",
                "0 22-2 * * *",
                "0 0 9 31W * ?",
                "0 0 9 L-30 * ?",
                "0 0 9 ? * 1#6",
                "0 0 9 * * * 2030",
                "@reboot",
                "*/99999999999 * * * *",
                "\u0663 * * * *"
            })
    void badExpressionIsNamed(String expression) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CronSchedule.of(expression, BERLIN))
                .withMessageStartingWith("\"" + expression + "\" is not");
    }
}
