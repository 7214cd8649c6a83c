package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.core.async.Futures;
import dev.baton.fleet.ComputeOnce;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockTimeoutException;
import dev.baton.queue.PayloadCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Callers that get and forget one key, with computations that take time and may fail. Nobody gets a value from before a
 * forget that they could know of, nothing is computed again without a cause, and in the end there is a value.
 */
final class ComputeWorkload implements Workload {
    private static final long LONGEST_COMPUTATION = 2 * SECOND;
    private static final int CALLERS = 5;

    private final Simulation run;
    private final long term;
    private final List<Computation> computations = new ArrayList<>();
    private final List<Call<Boolean>> forgets = new ArrayList<>();

    /** Its value is its index in {@link #computations}. */
    private record Computation(long asked, long began, boolean fails) {}

    private static final class SourceDown extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    ComputeWorkload(Simulation run) {
        this.run = run;
        term = run.chance.oneOf(List.of(3 * SECOND / 2, 3 * SECOND, 9 * SECOND));
        run.longestTerm = Math.max(run.longestTerm, term);
    }

    @Override
    public void start() {
        run.startPrograms(CALLERS, 2 * SECOND, (client, next) -> {
            if (run.chance.percent(25)) {
                forgets.add(run.calls.make(client, "forget", cache(client).forget("key"), call -> next.run()));
            } else {
                long wait = run.chance.oneOf(List.of(0L, SECOND / 2, 4 * SECOND));
                run.calls.makeWaiting(
                        client, "get", wait + overtime(client), get(client, wait, run.chance.percent(25)), call -> {
                            run.faults.delicateMoment(client);
                            next.run();
                        });
            }
        });
    }

    @Override
    public void finish() {
        long wait = run.orphansLast(term, run.clients.size()) + CALLERS * (LONGEST_COMPUTATION + Bounds.WAKE_UP);
        Optional<Integer> value =
                run.calls.await("get", wait + overtime(run.survivor()), get(run.survivor(), wait, false));
        run.check(value.isPresent(), () -> "Nobody has computed the value");
        run.runUntil(
                () -> run.calls.open().stream().noneMatch(call -> call.label.equals("get")),
                run.now() + wait,
                () -> "Callers still wait for a value that is there");
    }

    /** A get makes several calls one after the other, and may have to let an earlier round of them end. */
    private static long overtime(ClientProcess client) {
        return LONGEST_COMPUTATION + 6 * client.callTimeout;
    }

    private ComputeOnce.Async<String> cache(ClientProcess client) {
        return client.baton
                .computeOnce(
                        "prices",
                        PayloadCodec.utf8(),
                        Duration.ofHours(1),
                        LeaseOptions.renewing(Duration.ofNanos(term)))
                .async();
    }

    /** Its answer is nothing if the wait runs out or its own computation fails. */
    private CompletableFuture<Optional<Integer>> get(ClientProcess client, long wait, boolean fails) {
        long asked = run.now();
        return cache(client)
                .get("key", Duration.ofNanos(wait), () -> compute(client, asked, fails))
                .handle((value, failure) -> {
                    if (failure == null) {
                        requireFresh(Integer.parseInt(value), asked);
                        return Optional.of(Integer.valueOf(value));
                    }
                    Throwable cause = Futures.unwrap(failure);
                    if (cause instanceof LockTimeoutException || (fails && cause instanceof SourceDown)) {
                        return Optional.empty();
                    }
                    throw new CompletionException(cause);
                });
    }

    private CompletableFuture<String> compute(ClientProcess client, long asked, boolean fails) {
        int index = computations.size();
        run.trace.add(() -> client + " begins the computation " + index);
        if (index > 0) {
            requireCause(computations.get(index - 1));
        }
        computations.add(new Computation(asked, run.now(), fails));
        CompletableFuture<String> result = new CompletableFuture<>();
        client.after(run.chance.mostlyShort(LONGEST_COMPUTATION), () -> {
            if (fails) {
                result.completeExceptionally(new SourceDown());
            } else {
                result.complete(Integer.toString(index));
            }
        });
        run.faults.delicateMoment(client);
        return result;
    }

    private void requireCause(Computation last) {
        long claimed = last.began - Bounds.SLACK;
        run.trace.require(
                last.fails
                        || forgets.stream().anyMatch(forget -> forget.latest() >= claimed)
                        || run.faults.hasRestarted()
                        || run.faults.disturbed(last.asked, run.now()),
                () -> "A value was computed twice");
    }

    private void requireFresh(int index, long asked) {
        long began = computations.get(index).began;
        run.trace.require(
                forgets.stream()
                        .noneMatch(forget -> forget.isAnswered()
                                && began < forget.start
                                && forget.end < asked
                                && !run.faults.mayHaveLost(forget.start, forget.end)),
                () -> "A caller got the stale value of the computation " + index);
    }
}
