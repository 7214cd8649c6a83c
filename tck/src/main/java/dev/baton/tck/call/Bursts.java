package dev.baton.tck.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.lock.Lease;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes many calls overlap, so that a client combines them across objects. Which calls share a batch is left to chance. */
public final class Bursts {
    /** Enough calls for the client to prove that the keyspace is one. */
    public static final int SIZE = 48;

    private static final Duration SILENCE = Duration.ofMillis(10);

    private Bursts() {}

    /** Starts {@link #SIZE} calls while the link stands still, and then lets them go. */
    public static <T> List<CompletableFuture<T>> start(Link link, IntFunction<CompletableFuture<T>> call) {
        Fault stall = link.stall();
        List<CompletableFuture<T>> calls = new ArrayList<>(List.of(call.apply(0)));
        stall.awaitStruck();
        // However slow the link is, a client gathers its calls once the first has been out for much longer than usual.
        Eventually.sleep(SILENCE);
        IntStream.range(1, SIZE).mapToObj(call).forEach(calls::add);
        link.heal();
        return calls;
    }

    /** As {@link #start}, and waits for the answers. */
    public static <T> List<T> run(Link link, IntFunction<CompletableFuture<T>> call) {
        return Calls.outcomes(start(link, call));
    }

    /** Returns once the link's only client combines calls across objects. It skips the rule if the backend cannot. */
    public static void awaitCombining(Stage stage, Link link, Baton client) {
        stage.ability(MultiSlotCaller.class);
        stage.await("the client combines calls across objects", () -> areCombined(link, client));
    }

    /** Takes and releases a burst of locks, and returns whether that took fewer script calls than one for each. */
    public static boolean areCombined(Link link, Baton client) {
        long before = link.calls();
        List<Optional<Lease>> leases =
                run(link, n -> client.lock("burst " + n).async().tryAcquire());
        assertThat(run(link, n -> leases.get(n).orElseThrow().async().release()))
                .containsOnly(true);
        return link.calls() - before < 2 * SIZE;
    }
}
