package dev.baton.tck.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Futures;
import dev.baton.Baton;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.counter.DistributedCounter;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Callers that keep adding one to a counter while something happens to the servers, and the account of it. */
final class Load {
    /** The counter's name. A lock of this name is in the same slot. */
    static final String NAME = "load";

    private final Stage stage;
    private final DistributedCounter counter;
    private final List<Future<Boolean>> callers;
    private final Queue<Long> totals = new ConcurrentLinkedQueue<>();
    private final Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
    private volatile boolean stopped;

    /** Starts the callers, and waits until they are under way. */
    Load(Stage stage, Baton client) {
        this.stage = stage;
        counter = client.counter(NAME);
        callers = Stream.generate(() -> stage.background(this::call)).limit(3).toList();
        awaitProgress();
    }

    /** Returns a key in the counter's slot. */
    static String key() {
        return "{" + NAME + "}";
    }

    /** Reads a counter, however many tries that takes. */
    static long read(Stage stage, DistributedCounter counter) {
        AtomicLong value = new AtomicLong();
        stage.await("the counter can be read", () -> {
            try {
                value.set(counter.get());
                return true;
            } catch (UnavailableException | OutcomeUnknownException notYet) {
                return false;
            }
        });
        return value.get();
    }

    private boolean call() {
        while (!stopped) {
            try {
                totals.add(counter.add(1));
            } catch (UnavailableException | OutcomeUnknownException e) {
                failures.add(e);
            }
            Eventually.sleep(Duration.ofMillis(10));
        }
        return true;
    }

    /** Returns how many additions have been acknowledged. */
    int acknowledged() {
        return totals.size();
    }

    List<RuntimeException> failures() {
        return List.copyOf(failures);
    }

    /** Waits for more acknowledgements than can have been on their way. */
    void awaitProgress() {
        int enough = acknowledged() + 10;
        stage.await(
                "calls succeed",
                () -> acknowledged() >= enough || callers.stream().anyMatch(Future::isDone));
        callers.stream().filter(Future::isDone).forEach(Futures::getUnchecked);
    }

    /** Stops, and checks that every acknowledged addition took effect, and none twice. */
    void finishWithoutLoss() {
        assertThat(finish())
                .as("the counter, against the acknowledged additions")
                .isGreaterThanOrEqualTo(acknowledged());
        assertThat(totals).as("the totals that callers were told").doesNotHaveDuplicates();
    }

    /** Stops, checks that no addition took effect twice or after it was refused, and returns the counter's value. */
    long finish() {
        awaitProgress();
        stopped = true;
        callers.forEach(Futures::getUnchecked);
        assertThat(failures)
                .noneMatch(failure -> Throwables.getStackTraceAsString(failure).contains("NOSCRIPT"));
        long value = read(stage, counter);
        long unknown = failures.stream()
                .filter(OutcomeUnknownException.class::isInstance)
                .count();
        assertThat(value)
                .as("the counter, against the additions that may have happened")
                .isLessThanOrEqualTo(acknowledged() + unknown);
        return value;
    }
}
