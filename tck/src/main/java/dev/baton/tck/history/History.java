package dev.baton.tck.history;

import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.tck.stage.Violation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The calls that several threads made on one object. It is thread-safe.
 *
 * @param <O> the family's operations
 */
public final class History<O> {
    private final long origin = System.nanoTime();
    private final Queue<Call<O>> calls = new ConcurrentLinkedQueue<>();
    private final boolean faulty;

    /** Begins a history. Only in a faulty one may calls fail. */
    History(boolean faulty) {
        this.faulty = faulty;
    }

    /** Returns the nanoseconds since this history began. */
    public long now() {
        return System.nanoTime() - origin;
    }

    /** Makes a call and records it. Returns its result, or nothing if it failed. */
    public <R> Optional<R> record(int thread, O operation, Supplier<R> call) {
        return record(thread, operation, call, result -> result);
    }

    /** Makes a call, and records the part of its result that {@code shown} picks. */
    public <R> Optional<R> record(int thread, O operation, Supplier<R> call, Function<R, Object> shown) {
        long start = now();
        try {
            R result = call.get();
            add(new Call<>(thread, operation, start, now(), Call.Outcome.RETURNED, shown.apply(result)));
            return Optional.of(result);
        } catch (UnavailableException | OutcomeUnknownException e) {
            var outcome = e instanceof UnavailableException ? Call.Outcome.REFUSED : Call.Outcome.UNKNOWN;
            var failed = new Call<>(thread, operation, start, now(), outcome, e);
            add(failed);
            require(faulty, "A call failed with no fault set: " + e, List.of(failed));
            return Optional.empty();
        }
    }

    /** Records something that the caller timed itself. */
    public void add(Call<O> call) {
        calls.add(call);
    }

    /** Returns the calls in the order that they began. */
    public List<Call<O>> calls() {
        return calls.stream().sorted(Comparator.comparingLong(Call::start)).toList();
    }

    /** Fails unless the calls could have come one at a time from the model. */
    public <S> void requireLinearizable(S initial, Model<S, O> model) {
        List<Call<O>> offenders = Linearizability.offenders(calls(), initial, model);
        require(offenders.isEmpty(), "No order of the calls explains their results", offenders);
    }

    /** Fails unless {@code holds}, and marks the offenders. */
    public void require(boolean holds, String otherwise, List<Call<O>> offenders) {
        if (!holds) {
            throw new Violation(
                    otherwise,
                    calls().stream()
                            .map(call -> new Violation.Span(
                                    Property.lane(call.thread()),
                                    call.summary(),
                                    call.start(),
                                    call.latest(),
                                    offenders.contains(call)))
                            .toList());
        }
    }
}
