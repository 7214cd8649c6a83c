package dev.baton.limit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitTest {
    static Stream<Arguments> texts() {
        return Stream.of(
                Arguments.of("100/s", Limit.tokenBucket(100, ofSeconds(1))),
                Arguments.of(" 5000  PER 1h ", Limit.tokenBucket(5000, ofHours(1))),
                Arguments.of("0/s", Limit.tokenBucket(0, ofSeconds(1))),
                Arguments.of(
                        "9/m sliding counting Tokens shared",
                        Limit.slidingWindow(9, ofMinutes(1)).counting("tokens").shared()),
                Arguments.of("10 / PT30S", Limit.tokenBucket(10, ofSeconds(30))),
                Arguments.of(
                        "100/s burst 500", Limit.tokenBucket(100, ofSeconds(1)).withBurst(500)),
                Arguments.of("20 per Minute sliding", Limit.slidingWindow(20, ofMinutes(1))),
                Arguments.of(
                        "1000 per day fixed shared",
                        Limit.fixedWindow(1000, ofDays(1)).shared()),
                Arguments.of("5 per month in europe/berlin", Limit.calendarMonth(5, ZoneId.of("Europe/Berlin"))));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void readsWhatPeopleTypeAndWhatItWrites(String text, Limit expected) {
        assertThat(Limit.parse(text)).isEqualTo(expected);
        assertThat(Limit.parse(expected.toString())).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "100",
                "0/s burst 5",
                "5/s counting to:kens",
                "-1/s",
                "100/30",
                "5 per month",
                "5/s sliding burst 9",
                "5 per day in Nowhere",
                "99999999999999999999/s"
            })
    void refusesTheRest(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Limit.parse(text)).withMessageContaining(text);
    }
}
