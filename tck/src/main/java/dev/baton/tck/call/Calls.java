package dev.baton.tck.call;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.baton.Baton;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How rules make calls that may fail, and wait for those that are under way. */
public final class Calls {
    /** The call timeout of an {@link #impatient} client. */
    public static final Duration SHORT_TIMEOUT = ofMillis(400);

    private Calls() {}

    /** Opens a client whose calls soon time out. On a busy machine any of them may, so a rule must allow for that. */
    public static Baton impatient(Stage stage, Link link) {
        Baton client = link.client(builder -> builder.callTimeout(SHORT_TIMEOUT).startWhileDown(true));
        persist(stage, client.counter("probe")::get);
        return client;
    }

    /** Repeats a call that is safe to repeat, until the server answers it. */
    public static <T> T persist(Stage stage, Supplier<T> call) {
        List<T> answer = new ArrayList<>();
        stage.await("the server answers", () -> {
            try {
                return answer.add(call.get());
            } catch (UnavailableException | OutcomeUnknownException notYet) {
                return false;
            }
        });
        return answer.get(0);
    }

    /** Waits for a call, and returns what it returned or throws what it threw. */
    public static <T extends @Nullable Object> T outcome(Future<T> call) {
        try {
            return call.get(20, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (TimeoutException e) {
            throw new AssertionError("A call had not ended after 20 s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
    }

    /** Waits for each of these calls, as {@link #outcome} does. */
    public static <T> List<T> outcomes(Collection<? extends Future<? extends T>> calls) {
        return calls.stream().<T>map(Calls::outcome).toList();
    }

    /** Makes {@code count} calls, a thousand at a time, and returns their results in order. */
    public static <T> List<T> many(int count, IntFunction<CompletableFuture<T>> call) {
        List<T> results = new ArrayList<>();
        for (int from = 0; from < count; from += 1000) {
            results.addAll(outcomes(IntStream.range(from, Math.min(count, from + 1000))
                    .mapToObj(call)
                    .toList()));
        }
        return results;
    }

    /** Checks that every key expires within {@code time}. Where that time costs nothing, checks that they are gone. */
    public static void requireKeysExpire(Stage stage, Duration time) {
        assertThat(stage.keys())
                .as("the milliseconds that each key has left")
                .isNotEmpty()
                .allSatisfy(
                        (key, left) -> assertThat(left).as(key).isNotEqualTo(-1).isLessThanOrEqualTo(time.toMillis()));
        if (stage.simulated()) {
            stage.pass(time.plusMillis(1));
            assertThat(stage.keys()).isEmpty();
        }
    }
}
