package dev.baton.tck.history;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Searches for an order of the calls that respects real time, and in which the model returns what each call returned.
 *
 * <p>This is Wing and Gong's search with Lowe's cache: it tries each call that may come next, and never visits the same
 * set of placed calls in the same state twice. A call with an unknown outcome may be placed anywhere after its start,
 * with any result, or left out. A refused call is always left out.
 */
final class Linearizability<S, O> {
    private record Visit<S>(BitSet placed, S state) {}

    private final Model<S, O> model;
    private final List<Call<O>> calls;
    private final Set<Visit<S>> visited = new HashSet<>();
    private long mostPlaced = -1;
    private List<Call<O>> stuckAt = List.of();

    private Linearizability(Model<S, O> model, List<Call<O>> calls) {
        this.model = model;
        this.calls = calls.stream()
                .filter(Call::mayHaveHappened)
                .sorted(Comparator.comparingLong(Call::start))
                .toList();
    }

    /** Returns nothing if there is such an order. Otherwise, the calls that could not follow the longest attempt. */
    static <S, O> List<Call<O>> offenders(List<Call<O>> calls, S initial, Model<S, O> model) {
        var search = new Linearizability<>(model, calls);
        return search.completes(new BitSet(), initial) ? List.of() : search.stuckAt;
    }

    private boolean completes(BitSet placed, S state) {
        if (!visited.add(new Visit<>(placed, state))) {
            return false;
        }
        long horizon =
                unplaced(placed).mapToLong(i -> calls.get(i).latest()).min().orElse(Long.MAX_VALUE);
        if (horizon == Long.MAX_VALUE) {
            return true;
        }
        int[] candidates =
                unplaced(placed).filter(i -> calls.get(i).start() <= horizon).toArray();
        for (int i : candidates) {
            Call<O> call = calls.get(i);
            Model.Effect<S> effect = model.apply(state, call.operation());
            // An unknown call that changes nothing here is as good as left out, and would only double the search.
            if (call.returned()
                    ? effect.result().equals(call.result())
                    : !effect.state().equals(state)) {
                BitSet next = (BitSet) placed.clone();
                next.set(i);
                if (completes(next, effect.state())) {
                    return true;
                }
            }
        }
        long progress = placed.stream().filter(i -> calls.get(i).returned()).count();
        if (progress > mostPlaced) {
            mostPlaced = progress;
            stuckAt = IntStream.of(candidates)
                    .mapToObj(calls::get)
                    .filter(Call::returned)
                    .toList();
        }
        return false;
    }

    private IntStream unplaced(BitSet placed) {
        return IntStream.range(0, calls.size()).filter(i -> !placed.get(i));
    }
}
