package dev.baton.tck.history;

import static dev.baton.tck.call.Calls.impatient;
import static dev.baton.tck.call.Calls.outcomes;
import static dev.baton.tck.call.Calls.persist;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.tck.call.Calls;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.stage.Stage;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** Generates programs for three clients of two threads each, and runs every one as a {@link Trial}. */
public final class Property {
    /** The thread number under which a trial's check records its own calls. */
    public static final int OBSERVER = -1;

    private static final int CLIENTS = 3;
    private static final int THREADS = 2 * CLIENTS;

    /** What befalls a step's call. A held request or reply is held until its caller has given up. */
    private enum Mishap {
        NONE,
        DROP_REPLY,
        CUT_BEFORE,
        COPY_REQUEST,
        HOLD_REQUEST,
        HOLD_REPLY
    }

    private record Move<S>(int thread, Mishap mishap, S step) {}

    private final Stage stage;
    private final List<Baton> clients;
    private final List<Link> links;
    private final Baton observer;
    private final AtomicInteger trials = new AtomicInteger();
    private final AtomicLong strikes = new AtomicLong();

    private Property(Stage stage, List<Baton> clients, List<Link> links) {
        this.stage = stage;
        this.clients = clients;
        this.links = links;
        observer = links.isEmpty() ? clients.get(0) : stage.client();
    }

    /** Programs in which every call must succeed. */
    public static Property calm(Stage stage) {
        return new Property(stage, Stream.generate(stage::client).limit(CLIENTS).toList(), List.of());
    }

    /** Programs in which requests and replies are lost, held and repeated, and calls time out. */
    public static Property underFaults(Stage stage) {
        List<Link> links = Stream.generate(stage::link).limit(CLIENTS).toList();
        return new Property(
                stage, links.stream().map(link -> impatient(stage, link)).toList(), links);
    }

    /** Makes a check without faults, and then with them. */
    public static void both(Stage stage, Consumer<Property> check) {
        check.accept(calm(stage));
        check.accept(underFaults(stage));
    }

    /**
     * Checks programs made of these steps.
     *
     * @param trial begins a trial, given the name for its object and an empty history
     */
    public <S, O> void check(Arbitrary<S> steps, BiFunction<String, History<O>, Trial<S>> trial) {
        boolean faulty = !links.isEmpty();
        Arbitrary<Mishap> mishaps = Arbitraries.frequency(
                Tuple.of(64, Mishap.NONE),
                Tuple.of(4, Mishap.DROP_REPLY),
                Tuple.of(2, Mishap.CUT_BEFORE),
                Tuple.of(8, Mishap.COPY_REQUEST),
                Tuple.of(1, Mishap.HOLD_REQUEST),
                Tuple.of(1, Mishap.HOLD_REPLY));
        Arbitrary<List<Move<S>>> programs = Combinators.combine(
                        Arbitraries.integers()
                                .between(0, THREADS - 1)
                                .withDistribution(net.jqwik.api.RandomDistribution.uniform()),
                        faulty ? mishaps : Arbitraries.just(Mishap.NONE),
                        steps)
                .as(Move<S>::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(48)
                // Long programs find more, and shrinking makes them short.
                .withSizeDistribution((size, min, max, center) -> random -> max);
        int tries = (faulty ? 3 : 12) * (stage.full() ? 10 : 1);
        Search.run(stage.seed(), tries, ofSeconds(stage.full() ? 10 : 1), programs, program -> {
            String name = (faulty ? "faulty-" : "calm-") + trials.incrementAndGet() + ".";
            run(program, name, trial.apply(name, new History<>(faulty)));
        });
        assertThat(!faulty || strikes.get() > 0)
                .as("a fault struck a program's call")
                .isTrue();
    }

    static String lane(int thread) {
        return thread == OBSERVER ? "observer" : "client " + (thread % CLIENTS + 1) + (thread < CLIENTS ? "a" : "b");
    }

    private <S> void run(List<Move<S>> program, String name, Trial<S> trial) {
        Queue<Fault> faults = new ConcurrentLinkedQueue<>();
        Queue<Future<?>> tasks = new ConcurrentLinkedQueue<>();
        CyclicBarrier start = new CyclicBarrier(THREADS);
        List<Future<Boolean>> threads = IntStream.range(0, THREADS)
                .mapToObj(thread -> stage.background(() -> {
                    start.await();
                    for (Move<S> move : program) {
                        if (move.thread == thread) {
                            if (move.mishap != Mishap.NONE) {
                                Fault fault = arm(move, Aim.key(name));
                                faults.add(fault);
                                tasks.add(stage.background(() -> end(fault, move.mishap)));
                            }
                            trial.perform(clients.get(thread % CLIENTS), thread, move.step);
                        }
                    }
                    return true;
                }))
                .toList();
        stage.await("the program ends", () -> threads.stream().allMatch(Future::isDone));
        strikes.addAndGet(faults.stream().filter(Fault::struck).count());
        // A fault whose call was never sent takes a read instead, so that none is left for the next program.
        stage.await("every client is back", () -> {
            boolean spent = faults.stream().allMatch(Fault::struck);
            outcomes(clients.stream()
                    .map(client -> client.counter(name + "probe").async().get().exceptionally(failure -> 0L))
                    .toList());
            return spent;
        });
        outcomes(tasks);
        clients.forEach(client -> persist(stage, client.counter(name + "probe")::get));
        outcomes(threads);
        trial.check(observer);
    }

    private Fault arm(Move<?> move, Aim aim) {
        Link link = links.get(move.thread % CLIENTS);
        return switch (move.mishap) {
            case DROP_REPLY -> link.dropReply(aim);
            case CUT_BEFORE -> link.cutBefore(aim);
            case COPY_REQUEST -> link.copyRequest(aim);
            case HOLD_REQUEST -> link.holdRequest(aim);
            case HOLD_REPLY -> link.holdReply(aim);
            case NONE -> throw new IllegalArgumentException("No fault");
        };
    }

    private static boolean end(Fault fault, Mishap mishap) {
        fault.awaitStruck();
        boolean held = mishap == Mishap.HOLD_REQUEST || mishap == Mishap.HOLD_REPLY;
        Eventually.sleep(held ? Calls.SHORT_TIMEOUT.plusMillis(50) : ofMillis(3));
        fault.release();
        return true;
    }
}
