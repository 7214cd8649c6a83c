package dev.baton.tck.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.baton.tck.stage.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.Test;

final class SearchTest {
    private static final Arbitrary<List<Integer>> PROGRAMS =
            Arbitraries.integers().between(0, 100).list().ofMaxSize(30);

    @Test
    void aSeedRepeatsItsPrograms() {
        assertThat(programs(1)).hasSize(20).isEqualTo(programs(1)).isNotEqualTo(programs(2));
    }

    @Test
    void aFailureGivesItsSeedAndTheSmallestHistoryWithTheOffenderMarked() {
        Violation found = catchThrowableOfType(
                Violation.class,
                () -> Search.run(42, 100, Duration.ofMinutes(1), PROGRAMS, program -> {
                    History<Integer> history = new History<>(false);
                    program.forEach(value -> history.record(0, value, () -> Math.min(value, 9)));
                    history.requireLinearizable(0, (state, value) -> new Model.Effect<>(state, value));
                }));
        assertThat(found).hasMessageContaining("seed 42").hasMessageContaining("client 1a: 10 -> 9");
        assertThat(found.timeline()).singleElement().matches(Violation.Span::offending);
    }

    private static List<List<Integer>> programs(long seed) {
        List<List<Integer>> seen = new ArrayList<>();
        Search.run(seed, 20, Duration.ZERO, PROGRAMS, seen::add);
        return seen;
    }
}
