package dev.baton.console.html;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "PT0S, 0 s",
        "PT0.25S, 250 ms",
        "PT59.9S, 59 s",
        "PT200S, 3 min 20 s",
        "PT12M30S, 12 min",
        "PT26H, 1 d 2 h",
        "PT-2S, -2 s"
    })
    void aDurationHasAtMostTwoUnits(Duration length, String words) {
        assertThat(Formats.duration(length)).isEqualTo(words);
    }

    @Test
    void aTimeIsRelativeWithTheExactOneAtHand() {
        assertThat(Formats.when(NOW.minusSeconds(180), NOW).render())
                .contains(">3 min ago<", "title=\"2025-12-31T23:57:00Z\"");
        assertThat(Formats.when(NOW.plusSeconds(20), NOW).render()).contains(">in 20 s<");
        assertThat(Formats.when(Instant.MAX, NOW).render()).contains(" d<");
    }

    @Test
    void aNameCannotHideOrReverseText() {
        assertThat(Formats.visible("a\0b\u202Ec$1\\")).isEqualTo("a\\u0000b\\u202ec$1\\");
    }

    @Test
    void longTextIsCutBetweenCharactersAndSaysSo() {
        assertThat(Components.excerpt("x" + "😀".repeat(100)).render()).endsWith("😀…</code>");
        assertThat(Components.codeBlock("x".repeat(1_000_000)).render())
                .hasSizeLessThan(70_000)
                .contains("Cut after 65,536 characters of 1,000,000");
    }

    @Test
    void aChartsLineBreaksWhereNobodyWasLooking() {
        List<Sample> samples = IntStream.of(0, 2, 4, 58, 60)
                .mapToObj(second -> new Sample(NOW.plusSeconds(second), second < 10 ? 10 : 30))
                .toList();
        assertThat(Chart.of("Ready").line("mail", Tone.INFO, samples).render().render())
                .contains("d=\"M0 750L34 750L67 750h0M967 250L1000 250h0\"", "<span>40</span>", "1 min ago");
        assertThat(Chart.of("Ready").line("mail", Tone.INFO, List.of()).render().render())
                .doesNotContain("NaN");
    }
}
