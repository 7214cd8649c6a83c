package dev.baton.counter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class JournalCursorTest {
    private static final Instant TIME = Instant.parse("2026-01-01T00:00:00.000007Z");

    @Test
    void comesBackFromItsText() {
        JournalCursor entry = JournalCursor.of(42, TIME);
        assertThat(entry)
                .hasToString("42-1767225600000007")
                .returns(42L, JournalCursor::number)
                .returns(TIME, JournalCursor::time)
                .isNotEqualTo(JournalCursor.of(42, TIME.plusNanos(1000)));
        for (JournalCursor cursor : List.of(entry, JournalCursor.START, JournalCursor.OLDEST_KEPT)) {
            assertThat(JournalCursor.parse(cursor.toString())).isEqualTo(cursor).hasSameHashCodeAs(cursor);
        }
    }

    @Test
    void refusesWhatNoJournalGives() {
        for (String text : List.of("", "42", "0-1", "-1-0", "42-", "4 2-1", "1-1\n", "9".repeat(30) + "-1", "START")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> JournalCursor.parse(text))
                    .withMessageContaining('"' + text + '"');
        }
        for (Instant time : List.of(Instant.MIN, Instant.MAX, Instant.EPOCH.minusSeconds(1))) {
            assertThatIllegalArgumentException().isThrownBy(() -> JournalCursor.of(1, time));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> JournalCursor.of(0, TIME));
    }
}
