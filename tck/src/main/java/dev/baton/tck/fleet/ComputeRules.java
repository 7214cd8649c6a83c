package dev.baton.tck.fleet;

import static dev.baton.lock.LeaseOptions.renewing;
import static dev.baton.queue.PayloadCodec.utf8;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.call.Calls.outcomes;
import static dev.baton.tck.call.Calls.requireKeysExpire;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static dev.baton.tck.stage.Need.REAL_SERVER;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonClosedException;
import dev.baton.fleet.ComputeOnce;
import dev.baton.lock.LockTimeoutException;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PayloadException;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Child;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for values that are computed once. */
public final class ComputeRules {
    private static final String NAME = "prices";
    private static final String KEY = "a:{hat} 1";
    private static final Duration WAIT = ofMinutes(5);
    private static final Duration RETENTION = ofMinutes(10);

    /** A call whose computation has started, and ends when the rule completes {@code result}. */
    private record Running(CompletableFuture<String> call, CompletableFuture<String> result) {
        static Running in(ComputeOnce<String> cache) {
            CompletableFuture<Boolean> started = new CompletableFuture<>();
            CompletableFuture<String> result = new CompletableFuture<>();
            CompletableFuture<String> call = cache.async().get(KEY, WAIT, () -> {
                started.complete(true);
                return result;
            });
            outcome(started);
            return new Running(call, result);
        }
    }

    @Rule(
            id = "COMPUTE-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "Callers on several clients get the value of one computation, also if a reply is lost. A client makes"
                            + " a few calls for all its callers. The value is kept for its retention, and no longer.")
    void once(Stage stage) {
        Link link = stage.link();
        ComputeOnce<String> here = cache(link.client());
        Link otherLink = stage.link();
        ComputeOnce<String> there = cache(otherLink.client());
        assertThat(here.getIfPresent(KEY)).isEmpty();
        Running running = Running.in(here);
        AtomicInteger others = new AtomicInteger();
        List<CompletableFuture<String>> waiting = IntStream.range(0, 200)
                .mapToObj(i -> (i % 2 == 0 ? here : there)
                        .async()
                        .get(KEY, WAIT, () -> completedFuture("other " + others.incrementAndGet())))
                .toList();
        awaitWaitingClient(stage);
        assertThat(outcome(there.async().getIfPresent(KEY))).isEmpty();

        link.dropReply(Aim.script("fleet/compute"));
        running.result.complete("c 1 é");
        assertThat(outcome(running.call)).isEqualTo("c 1 é");
        assertThat(outcomes(waiting)).containsOnly("c 1 é");
        assertThat(others).hasValue(0);
        assertThat(otherLink.calls()).isLessThan(50);
        assertThat(there.get(KEY, Duration.ZERO, () -> "other")).isEqualTo("c 1 é");
        requireKeysExpire(stage, RETENTION);
    }

    @Rule(
            id = "COMPUTE-2",
            text =
                    "A computation's failure goes to its own caller alone, and a caller that waits takes over. So it does"
                            + " when the client that computes closes. A wait that runs out computes nothing.")
    void takeover(Stage stage) {
        Baton client = stage.client();
        ComputeOnce<String> here = cache(client);
        ComputeOnce<String> there = cache(stage.client());
        Running failing = Running.in(here);
        for (ComputeOnce<String> cache : List.of(here, there)) {
            assertThatThrownBy(() -> cache.get(KEY, Duration.ofMillis(1), () -> "impatient"))
                    .isInstanceOf(LockTimeoutException.class);
        }
        CompletableFuture<Boolean> tookOver = new CompletableFuture<>();
        CompletableFuture<String> second = here.async().get(KEY, WAIT, () -> {
            tookOver.complete(true);
            return new CompletableFuture<>();
        });
        failing.result.completeExceptionally(new IllegalStateException("The source is down"));
        assertThatThrownBy(failing.call::join).hasCauseInstanceOf(IllegalStateException.class);
        outcome(tookOver);
        assertThat(second).isNotDone();

        CompletableFuture<String> closedOut = here.async().get(KEY, WAIT, () -> completedFuture("closed"));
        CompletableFuture<String> third = there.async().get(KEY, WAIT, () -> completedFuture("third"));
        client.close();
        assertThatThrownBy(closedOut::join).hasCauseInstanceOf(BatonClosedException.class);
        assertThat(outcome(third)).isEqualTo("third");
        assertThat(there.getIfPresent(KEY)).contains("third");
    }

    @Rule(
            id = "COMPUTE-3",
            text = "A computation that began before its key was forgotten cannot store its value, even if a copy of its"
                    + " first call comes late. No other caller gets that value.")
    void forgetting(Stage stage) {
        Link link = stage.link();
        ComputeOnce<String> here = cache(link.client(builder -> builder.callTimeout(ofSeconds(30))));
        ComputeOnce<String> there = cache(stage.client());
        assertThat(there.forget(KEY)).isFalse();
        Fault copy = link.copyRequest(Aim.script("fleet/compute"));
        Running stale = Running.in(here);
        assertThat(outcome(there.async().forget(KEY))).isTrue();
        copy.release();
        CompletableFuture<String> later = here.async().get(KEY, WAIT, () -> completedFuture("fresh"));

        stale.result.complete("stale");
        assertThat(outcome(stale.call)).isEqualTo("stale");
        assertThat(outcome(later)).isEqualTo("fresh");
        assertThat(there.getIfPresent(KEY)).contains("fresh");
        assertThat(there.forget(KEY)).isTrue();
        assertThat(here.get(KEY, WAIT, () -> "")).isEmpty();
        assertThat(there.getIfPresent(KEY)).contains("");
    }

    @Rule(
            id = "COMPUTE-4",
            needs = REAL_SERVER,
            text = "300 callers on three processes cause one computation, and a second if its process is killed.")
    void processes(Stage stage) {
        Baton client = stage.client();
        List<Process> processes = Stream.generate(
                        () -> stage.launch(stage.backends().get(0), Callers.class))
                .limit(3)
                .toList();
        // Cold JVMs have the rule's time to start, and not one wait's.
        assertThat(client.latch(Callers.CALLING, 3, WAIT).await(ofSeconds(70))).isTrue();
        stage.await("one computes", () -> client.counter(Callers.COMPUTATIONS).get() > 0);
        awaitWaitingClient(stage);
        assertThat(client.counter(Callers.COMPUTATIONS).get()).isEqualTo(1);

        long computing = client.counter(Callers.FIRST_PROCESS).get();
        List<Process> survivors = new ArrayList<>(processes);
        for (Process process : processes) {
            if (process.pid() == computing) {
                process.destroyForcibly().onExit().join();
                survivors.remove(process);
            }
        }
        assertThat(survivors).hasSize(2);
        stage.await(
                "the others have the value",
                () -> client.counter(Callers.ANSWERS).get() == 200
                        || client.counter(Callers.COMPUTATIONS).get() > 2);
        assertThat(client.counter(Callers.COMPUTATIONS).get()).isEqualTo(2);
    }

    @Rule(id = "COMPUTE-5", needs = MOVABLE_CLOCK, text = "A computation that takes several terms stores its value.")
    void longComputation(Stage stage) {
        ComputeOnce<String> cache = cache(stage.client());
        Running running = Running.in(cache);
        for (int i = 0; i < 50; i++) {
            stage.pass(ofSeconds(2));
            assertThat(cache.getIfPresent(KEY)).isEmpty();
        }
        running.result.complete("slow");
        outcome(running.call);
        assertThat(cache.getIfPresent(KEY)).contains("slow");
    }

    @Rule(
            id = "COMPUTE-6",
            text = "A value that is null, too large or cannot be decoded fails its caller, and leaves the key usable.")
    @SuppressWarnings("NullAway") // a computation returns null on purpose
    void badValues(Stage stage) {
        Baton client = stage.client(builder -> builder.maxPayloadBytes(10));
        ComputeOnce<String> cache = cache(client);
        assertThatNullPointerException().isThrownBy(() -> cache.get(KEY, Duration.ZERO, () -> null));
        assertThatIllegalArgumentException().isThrownBy(() -> cache.get(KEY, Duration.ZERO, () -> "x".repeat(11)));
        assertThat(cache.get(KEY, Duration.ZERO, () -> "text")).isEqualTo("text");

        PayloadCodec<Integer> codec =
                PayloadCodec.of(number -> utf8().encode("" + number), bytes -> Integer.valueOf(utf8().decode(bytes)));
        ComputeOnce<Integer> numbers = client.computeOnce(NAME, codec, RETENTION);
        assertThatThrownBy(() -> numbers.get(KEY, Duration.ZERO, () -> 1)).isInstanceOf(PayloadException.class);
        numbers.forget(KEY);
        assertThat(numbers.get(KEY, Duration.ZERO, () -> 1)).isEqualTo(1);
    }

    private static ComputeOnce<String> cache(Baton client) {
        return client.computeOnce(NAME, utf8(), RETENTION);
    }

    private static void awaitWaitingClient(Stage stage) {
        stage.await("a client is in line", () -> stage.keys().keySet().stream().anyMatch(key -> key.endsWith(":line")));
    }

    /** A process with a hundred callers. The first computation in the fleet never ends. */
    public static final class Callers {
        static final String CALLING = "calling";
        static final String COMPUTATIONS = "computations";
        static final String FIRST_PROCESS = "first process";
        static final String ANSWERS = "answers";

        private Callers() {}

        /** Calls, and lives until its input ends. */
        public static void main(String[] args) throws IOException {
            try (Baton client = Child.builder().callTimeout(ofSeconds(30)).connect()) {
                ComputeOnce<String> cache = client.computeOnce(NAME, utf8(), RETENTION, renewing(ofSeconds(3)));
                long pid = ProcessHandle.current().pid();
                for (int i = 0; i < 100; i++) {
                    Thread caller = new Thread(() -> {
                        if (cache.get(KEY, WAIT, () -> compute(client, pid)).equals("computation 2")) {
                            client.counter(ANSWERS).add(1);
                        }
                    });
                    caller.setDaemon(true);
                    caller.start();
                }
                client.latch(CALLING, 3, WAIT).countDown(Long.toString(pid));
                System.in.readAllBytes();
            }
        }

        private static String compute(Baton client, long pid) {
            client.counter(FIRST_PROCESS).set(pid);
            long number = client.counter(COMPUTATIONS).add(1);
            return number == 1 ? new CompletableFuture<String>().join() : "computation " + number;
        }
    }
}
