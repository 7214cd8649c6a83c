package dev.baton.console.operator.stock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodTest {
    private static final Instant NOW = Instant.parse("2026-03-01T10:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "today, 2026-03-01T00:00:00Z, 2026-03-02T00:00:00Z",
        "Yesterday, 2026-02-28T00:00:00Z, 2026-03-01T00:00:00Z",
        "2025-12-31, 2025-12-31T00:00:00Z, 2026-01-01T00:00:00Z",
        "2026-02-01 14:30, 2026-02-01T14:30:00Z, 2026-02-01T14:30:00Z",
        "2026-02-01T14:30:05.5+01:00, 2026-02-01T13:30:05.500Z, 2026-02-01T13:30:05.500Z",
        "now, 2026-03-01T10:00:00Z, 2026-03-01T10:00:00Z",
        "2h, 2026-03-01T08:00:00Z, 2026-03-01T08:00:00Z"
    })
    void aDayCountsWholeAtEitherEnd(String text, Instant asStart, Instant asEnd) {
        assertThat(Period.parse(Optional.of(text), Optional.empty(), NOW).since())
                .contains(asStart);
        assertThat(Period.parse(Optional.empty(), Optional.of(text), NOW).until())
                .contains(asEnd);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "soon", "2026-02-30", "14:30", "99999999999999999999d"})
    void whatIsNoTimeIsRefusedWithExamples(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Period.parse(Optional.of(text), Optional.empty(), NOW))
                .withMessageContaining("Give today, yesterday");
    }

    @Test
    void aPeriodCannotEndBeforeItStarts() {
        assertThatIllegalArgumentException().isThrownBy(() -> Period.parse(Optional.of("1h"), Optional.of("2h"), NOW));
    }
}
