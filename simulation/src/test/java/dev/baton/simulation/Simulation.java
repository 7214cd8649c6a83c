package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;

import com.google.common.base.Throwables;
import dev.baton.lua.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One run: several clients, a faulty network and a server, on one thread and on simulated time. The seed decides
 * everything.
 *
 * <p>The clients run the programs of two families while faults strike, and safety is checked all the while. Then the
 * faults stop, and each workload checks that it comes to its end in time. Last, nothing may be left behind.
 */
final class Simulation {
    private static final long PROGRAMS_START = 200 * MILLISECOND;
    private static final List<Long> WALL_CLOCK_ERRORS =
            List.of(0L, 0L, 30 * MILLISECOND, -3 * SECOND, 3 * SECOND, 3600 * SECOND);

    /** A client polls and retries at least this often, so one that is silent for so long has nothing left to do. */
    private static final long SILENCE = 1200 * MILLISECOND;

    /** What a client sends for as long as it is open. */
    private static final List<String> CHECKS = List.of(
            Script.PRIMARY_CHECK.operation(), Script.PRIMARY_ECHO.operation(), Script.QUEUE_HEARTBEAT.operation());

    final Scheduler scheduler = new Scheduler();
    final List<ClientProcess> clients = new ArrayList<>();
    final Chance chance;
    final Trace trace;
    final Network network;
    final Faults faults;
    final Calls calls = new Calls(this);

    /** No program starts a step after this. */
    final long programsEnd;

    /** The longest term of any workload's leases. A restart pauses every lock for that long. */
    long longestTerm;

    private final List<Family> families;

    /** One step of a program, which runs {@code next} when it is done. */
    interface Step {
        void run(ClientProcess client, Runnable next);
    }

    private Simulation(long seed, boolean keepsTrace) {
        chance = new Chance(new SplittableRandom(seed));
        trace = new Trace(scheduler, keepsTrace);
        network = new Network(this);
        faults = new Faults(this);
        programsEnd = faults.end + chance.oneOf(List.of(0L, 0L, SECOND, Bounds.RECOVERY));
        families = Stream.of(Family.of(seed), chance.oneOf(List.of(Family.values())))
                .distinct()
                .toList();
    }

    static Trace run(long seed, boolean keepsTrace) {
        return run(seed, keepsTrace, Simulation::play);
    }

    /** Starts the clients, and leaves the rest to a story that has its own calls and faults. */
    static Trace run(long seed, boolean keepsTrace, Consumer<Simulation> story) {
        Simulation run = new Simulation(seed, keepsTrace);
        LogsToTrace.CURRENT.set(run.trace);
        try {
            for (int i = 1, count = run.chance.between(2, 3); i <= count; i++) {
                run.clients.add(new ClientProcess(run, "client" + i, run.chance.oneOf(WALL_CLOCK_ERRORS)));
            }
            story.accept(run);
        } catch (RuntimeException | Error e) {
            run.trace.fail(Throwables.getStackTraceAsString(e));
        } finally {
            LogsToTrace.CURRENT.remove();
        }
        return run.trace;
    }

    long now() {
        return scheduler.now();
    }

    /** Returns the client that never dies, and makes the last checks. */
    ClientProcess survivor() {
        return clients.get(0);
    }

    long longestCallTimeout() {
        return clients.stream().mapToLong(client -> client.callTimeout).max().orElseThrow();
    }

    /** Returns how long a lock may be kept by those who will never release it, or zero if the faults have left none. */
    long orphansLast(long term, int waiters) {
        return faults.mayHaveLeftOrphans()
                ? Bounds.abandonedLock(faults.hasRestarted() ? longestTerm : term, waiters)
                : 0;
    }

    /** Starts programs, spread over the clients, that each repeat a step with pauses of up to {@code longestPause}. */
    void startPrograms(int count, long longestPause, Step step) {
        for (int i = 0; i < count; i++) {
            repeat(clients.get(i % clients.size()), longestPause, step);
        }
    }

    void runUntil(long time) {
        runUntil(() -> now() >= time, time, () -> "");
    }

    /** Runs the simulation until a condition holds, which it must by the deadline. */
    void runUntil(BooleanSupplier condition, long deadline, Supplier<String> otherwise) {
        while (trace.violation().isEmpty() && !condition.getAsBoolean() && scheduler.runNext(deadline)) {
            // The condition is tested after each task.
        }
        check(condition.getAsBoolean(), otherwise);
    }

    /** As {@link Trace#require}, but it ends the run at once. It is not for code that a client calls. */
    void check(boolean holds, Supplier<String> otherwise) {
        trace.require(holds, otherwise);
        trace.violation().ifPresent(violation -> {
            throw new AssertionError(violation);
        });
    }

    private void repeat(ClientProcess client, long longestPause, Step step) {
        client.after(chance.percent(30) ? 0 : chance.upTo(longestPause), () -> {
            if (now() < programsEnd) {
                step.run(client, () -> repeat(client, longestPause, step));
            }
        });
    }

    private void play() {
        trace.add(() -> families + ", with faults until " + Trace.seconds(faults.end));
        faults.plan();
        runUntil(PROGRAMS_START);
        List<Workload> workloads =
                families.stream().map(family -> family.workload(this)).toList();
        workloads.forEach(Workload::start);
        runUntil(faults.recoveredAt());
        workloads.forEach(Workload::finish);
        runUntil(() -> calls.open().isEmpty(), now() + Bounds.SLACK, () -> "Calls have not ended: " + calls.open());
        requireNothingLeft(workloads);
    }

    private void requireNothingLeft(List<Workload> workloads) {
        Supplier<List<String>> stillSent = () -> network.sentSince(now() - SILENCE).stream()
                .filter(operation -> !CHECKS.contains(operation))
                .filter(operation -> workloads.stream().noneMatch(workload -> workload.goesOnSending(operation)))
                .toList();

        runUntil(
                () -> stillSent.get().isEmpty(),
                now() + longestCallTimeout() + Bounds.RECOVERY + SILENCE,
                () -> "Clients with nothing to do still send " + stillSent.get());
        List<String> left = network.server.permanentKeys().stream()
                .filter(key -> workloads.stream().noneMatch(workload -> workload.keeps(key)))
                .toList();
        check(left.isEmpty(), () -> "Keys are left that never expire: " + left);
    }
}
