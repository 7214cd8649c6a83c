package dev.baton.console.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.console.html.Sample;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private final History history = new History(() -> now);

    @Test
    void aSeriesKeepsAQuarterOfAnHourHoweverOftenItIsRecorded() {
        List<Sample> samples = List.of();
        for (int quarterSeconds = 0; quarterSeconds < 20 * 60 * 4; quarterSeconds++) {
            now = now.plusMillis(250);
            samples = history.record(quarterSeconds, "queue", "mail");
        }
        assertThat(samples).hasSizeBetween(900, 901).last().isEqualTo(new Sample(now, 20 * 60 * 4 - 1));
        assertThat(history.record(1, "queue", "other")).hasSize(1);
    }

    @Test
    void aRateSkipsAResetAndTwoReadsAtOneMoment() {
        for (long total : new long[] {100, 110, 4, 10}) {
            now = now.plusSeconds(2);
            history.recordRate(total, "done");
        }
        assertThat(history.recordRate(12, "done")).map(Sample::value).containsExactly(5.0, 4.0);
    }
}
