package dev.baton.tck.history;

import static dev.baton.tck.history.Call.Outcome.REFUSED;
import static dev.baton.tck.history.Call.Outcome.RETURNED;
import static dev.baton.tck.history.Call.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

/** The model here is a counter whose one operation adds a number and returns the sum. Adding zero reads it. */
final class LinearizabilityTest {
    private static final Model<Integer, Integer> ADDER = (sum, delta) -> new Model.Effect<>(sum + delta, sum + delta);

    @Test
    void acceptsAnEmptyHistory() {
        assertThat(offenders(List.of())).isEmpty();
    }

    @Test
    void acceptsOverlappingCallsInEitherOrder() {
        assertThat(offenders(List.of(add(1, 0, 10, 1), add(2, 5, 15, 3)))).isEmpty();
        assertThat(offenders(List.of(add(1, 0, 10, 3), add(2, 5, 15, 2)))).isEmpty();
    }

    @Test
    void takesCallsThatTouchInTimeAsOverlapping() {
        assertThat(offenders(List.of(add(1, 0, 10, 3), add(2, 10, 15, 2)))).isEmpty();
    }

    @Test
    void marksAStaleRead() {
        Call<Integer> stale = add(0, 11, 12, 0);
        assertThat(offenders(List.of(add(1, 0, 10, 1), stale, add(0, 13, 14, 1))))
                .containsExactly(stale);
    }

    @Test
    void rejectsALostUpdate() {
        assertThat(offenders(List.of(add(1, 0, 10, 1), add(1, 0, 10, 1)))).hasSize(1);
    }

    @Test
    void rejectsAReadThatGoesBackDuringASlowWrite() {
        Call<Integer> back = add(0, 3, 4, 0);
        assertThat(offenders(List.of(add(1, 0, 10, 1), add(0, 1, 2, 1), back))).containsExactly(back);
    }

    @Test
    void letsAnUnknownCallHappenLateOrNever() {
        Call<Integer> unknown = failed(1, 0, 1, UNKNOWN);
        assertThat(offenders(List.of(unknown, add(0, 2, 3, 0)))).isEmpty();
        assertThat(offenders(List.of(unknown, add(0, 2, 3, 0), add(0, 4, 5, 1))))
                .isEmpty();
    }

    @Test
    void rejectsAnUnknownCallThatHappensTwiceOrBeforeItsStart() {
        assertThat(offenders(List.of(failed(1, 0, 1, UNKNOWN), add(0, 2, 3, 2))))
                .isNotEmpty();
        assertThat(offenders(List.of(add(0, 0, 1, 1), failed(1, 2, 3, UNKNOWN))))
                .isNotEmpty();
    }

    @Test
    void rejectsARefusedCallThatHappened() {
        assertThat(offenders(List.of(failed(1, 0, 1, REFUSED), add(0, 2, 3, 0))))
                .isEmpty();
        assertThat(offenders(List.of(failed(1, 0, 1, REFUSED), add(0, 2, 3, 1))))
                .isNotEmpty();
    }

    @Property(tries = 2000)
    void agreesWithTryingEveryOrder(@ForAll("histories") List<Call<Integer>> calls) {
        boolean linearizable = someOrderFits(calls, 0);
        Statistics.collect(linearizable);
        Statistics.coverage(seen -> {
            seen.check(true).count(count -> count > 50);
            seen.check(false).count(count -> count > 50);
        });
        assertThat(offenders(calls).isEmpty()).isEqualTo(linearizable);
    }

    @Provide
    Arbitrary<List<Call<Integer>>> histories() {
        Arbitrary<Integer> small = Arbitraries.integers().between(0, 2);
        return Combinators.combine(
                        small, Arbitraries.integers().between(0, 6), small, Arbitraries.of(Call.Outcome.class), small)
                .as((delta, start, length, outcome, sum) -> new Call<>(0, delta, start, start + length, outcome, sum))
                .list()
                .ofMaxSize(6);
    }

    private static boolean someOrderFits(List<Call<Integer>> rest, int sum) {
        for (Call<Integer> call : rest) {
            List<Call<Integer>> others = new ArrayList<>(rest);
            others.remove(call);
            int next = sum + call.operation();
            if (call.mayHaveHappened()
                    && others.stream().noneMatch(other -> other.returned() && other.end() < call.start())
                    && (!call.returned() || call.result().equals(next))
                    && someOrderFits(others, next)) {
                return true;
            }
        }
        return rest.stream().noneMatch(Call::returned);
    }

    private static List<Call<Integer>> offenders(List<Call<Integer>> calls) {
        return Linearizability.offenders(calls, 0, ADDER);
    }

    private static Call<Integer> add(int delta, long start, long end, int sum) {
        return new Call<>(0, delta, start, end, RETURNED, sum);
    }

    private static Call<Integer> failed(int delta, long start, long end, Call.Outcome outcome) {
        return new Call<>(0, delta, start, end, outcome, "failed");
    }
}
