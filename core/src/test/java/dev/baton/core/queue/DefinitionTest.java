package dev.baton.core.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.core.store.EncodedMessage;
import dev.baton.core.store.ScheduleStore;
import dev.baton.queue.Schedule;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionTest {
    private static final Schedule HOURLY = Schedule.fixedRate(Duration.ofHours(1));

    @Test
    void equalDefinitionsHaveOneFingerprint() {
        assertThat(definition("a", from(Instant.EPOCH, Duration.ofHours(1)), "job")
                        .fingerprint())
                .isEqualTo(definition("a", from(Instant.EPOCH, Duration.ofMinutes(60)), "job")
                        .fingerprint());
    }

    @Test
    void anyChangeGivesAnother() {
        Schedule exceptSundays = time -> Stream.iterate(HOURLY.next(time), tick -> tick.flatMap(HOURLY::next))
                .flatMap(Optional::stream)
                .filter(tick -> tick.atZone(ZoneOffset.UTC).getDayOfWeek() != DayOfWeek.SUNDAY)
                .findFirst();
        Instant launch = Instant.parse("2040-01-01T00:00:00Z");
        assertThat(Stream.of(
                                definition("a", HOURLY, "job"),
                                definition("b", HOURLY, "job"),
                                definition("a", HOURLY, "other"),
                                definition("a", HOURLY.skippingMissedTicks(), "job"),
                                definition("a", HOURLY.withDescription("new"), "job"),
                                definition("a", from(Instant.EPOCH, Duration.ofHours(1)), "job"),
                                definition("a", exceptSundays, "job"),
                                definition("a", from(launch, Duration.ofHours(1)), "job"),
                                definition("a", from(launch, Duration.ofHours(2)), "job"),
                                definition(
                                        "a",
                                        time -> Optional.of(
                                                Optional.<Instant>empty().orElseThrow()),
                                        "job"))
                        .map(Definition::fingerprint))
                .doesNotHaveDuplicates();
    }

    /** The schedule ticks every 100 s. */
    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
        skips, stored, attended, now, owed
        false,       ,        0, 250,
        false,    300,        0, 250,
        false,    100,      250, 250, 100
        false,    150,        0, 199,
        false,    150,        0, 200, 200
        true,     100,        0, 160, 100
        true,     100,        0, 161,
        true,     100,        0, 210, 200
        true,     100,      101, 110,
        """)
    void owedTick(boolean skips, Long stored, long attended, long now, Long owed) {
        Schedule schedule = Schedule.fixedRate(Duration.ofSeconds(100));
        var reading = new ScheduleStore.Reading(
                ScheduleStore.Standing.CURRENT, 1, millis(stored), attended * 1000, now * 1000);
        assertThat(definition("a", skips ? schedule.skippingMissedTicks() : schedule, "job")
                        .owed(reading))
                .isEqualTo(millis(owed));
    }

    private static OptionalLong millis(Long seconds) {
        return seconds == null ? OptionalLong.empty() : OptionalLong.of(seconds * 1000);
    }

    private static Schedule from(Instant start, Duration period) {
        return time -> time.isBefore(start)
                ? Optional.of(start)
                : Schedule.fixedRate(period).next(time);
    }

    private static Definition definition(String name, Schedule schedule, String payload) {
        return new Definition(
                name, schedule, new EncodedMessage("", ByteBuffer.wrap(payload.getBytes(UTF_8)), Optional.empty(), 1));
    }
}
