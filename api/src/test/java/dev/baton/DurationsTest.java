package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "30s, PT30S",
        "' 30 Seconds ', PT30S",
        "pt30s, PT30S",
        "1h 30m, PT90M",
        "1.5 hours, PT90M",
        "250MS, PT0.25S",
        "0, PT0S",
        "2d, PT48H"
    })
    void readsWhatPeopleType(String text, Duration expected) {
        assertThat(Durations.parse(text)).isEqualTo(expected);
        assertThat(Durations.parse(Durations.format(expected))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "1 0s", "-1s", "1,5s", "5 months", "999999999999999d"})
    void refusesTheRestAndSaysWhatToWrite(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Durations.parse(text))
                .withMessageContainingAll("\"" + text + "\"", "30s");
    }
}
