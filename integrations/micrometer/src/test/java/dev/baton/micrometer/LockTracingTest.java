package dev.baton.micrometer;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import brave.handler.MutableSpan;
import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.UnavailableException;
import dev.baton.junit.BatonExtension;
import dev.baton.junit.BatonFixture;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import io.micrometer.observation.Observation;
import io.micrometer.tracing.ScopedSpan;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(BatonExtension.class)
class LockTracingTest {
    private static final Duration WAIT = Duration.ofMinutes(1);

    private final Traces traces = new Traces();
    private Baton baton;
    private DistributedLock lock;

    @BeforeEach
    void connect(BatonFixture fixture) {
        baton = fixture.connect(settings -> settings.tracer(traces.batons));
        lock = baton.lock("order:42");
    }

    @AfterEach
    void noSpanIsLeftOnTheThread() {
        assertThat(traces.registry.getCurrentObservation()).isNull();
        assertThat(traces.tracer.currentSpan()).isNull();
        traces.close();
    }

    @Test
    void theWaitAndTheHoldAreChildrenOfTheCallerAndTheTaskIsInsideTheHold() {
        traces.observe("request", () -> lock.callLocked(WAIT, lease -> work()));

        assertWorkIsInsideTheHoldOfTheRequest();
        assertThat(traces.span("lock wait").tags())
                .containsEntry("baton.lock.name", "order:42")
                .containsEntry("baton.lock.kind", "lock")
                .containsEntry("outcome", "granted");
        assertThat(traces.span("lock hold").tags()).containsEntry("outcome", "released");
    }

    @Test
    void soTheyAreWhenTheGrantComesLaterOnAnotherThread(Baton untraced) {
        Lease earlier = untraced.lock(lock.name()).acquire();
        CompletableFuture<Boolean> rest = new CompletableFuture<>();
        AtomicReference<CompletableFuture<Boolean>> call = new AtomicReference<>();
        traces.observe("request", () -> call.set(lock.async().callLocked(WAIT, lease -> work() ? rest : null)));
        await().until(() -> lock.inspect().waiters() == 1);
        assertThat(traces.endedSoFar("lock wait")).isEmpty();

        traces.observe("another request", earlier::release);
        traces.span("work");
        assertThat(traces.endedSoFar("lock hold"))
                .as("the hold lasts until the task's stage completes")
                .isEmpty();
        rest.complete(true);

        assertThat(call.get().join()).isTrue();
        assertWorkIsInsideTheHoldOfTheRequest();
    }

    @Test
    void theHolderOfALeaseCanPutItsWorkInsideTheHold() {
        traces.observe("request", () -> {
            try (Lease lease = lock.acquire()) {
                traces.observe("beside", () -> {});
                Registration span = lease.makeSpanCurrent();
                work();
                span.close();
            }
        });

        assertWorkIsInsideTheHoldOfTheRequest();
        assertThat(traces.span("beside").parentId())
                .isEqualTo(traces.span("request").id());
    }

    @Test
    void aCallerWhoseSpanIsNoObservationHasBothInItsTrace() {
        ScopedSpan caller = traces.tracer.startScopedSpan("request");
        CompletableFuture<Boolean> call = lock.async().callLocked(WAIT, lease -> completedFuture(work()));
        caller.end();
        call.join();

        assertThat(List.of("lock wait", "lock hold", "work"))
                .extracting(name -> traces.span(name).traceId())
                .containsOnly(caller.context().traceId());
    }

    @Test
    void withTheSpansOfLocksTurnedOffTheTaskStaysInItsCallersObservation() {
        traces.registry
                .observationConfig()
                .observationPredicate((name, context) -> !name.startsWith("baton.span.lock"));
        Observation request = Observation.createNotStarted("request", traces.registry);

        Observation current =
                request.observe(() -> lock.callLocked(WAIT, lease -> traces.registry.getCurrentObservation()));

        assertThat(current).isSameAs(request);
        assertThat(traces.endedSoFar("lock hold")).isEmpty();
    }

    @Test
    void everyKindOfLockSaysWhichItIs() {
        baton.multiLock(List.of("a", "b")).acquire().release();
        baton.readWriteLock("catalog").readLock().runOrSkip(Duration.ZERO, lease -> {});
        baton.readWriteLock("catalog").writeLock().tryAcquire().orElseThrow().close();
        baton.semaphore("exports", 3).async().acquire().join().release();
        Lock view = lock.asLock();
        assertThat(view.tryLock()).isTrue();
        view.unlock();

        assertThat(traces.spans("lock hold", 5))
                .extracting(tag("baton.lock.kind"))
                .containsExactlyInAnyOrder("multi_lock", "read_lock", "write_lock", "semaphore", "lock");
    }

    @Test
    void aWaitThatGetsNoLeaseSaysWhyAndHasNoHold(Baton untraced, BatonFixture fixture) {
        try (Lease earlier = untraced.lock(lock.name()).acquire()) {
            assertThat(baton.lock(earlier.name()).tryAcquire()).isEmpty();
            lock.async().acquire().cancel(false);
        }
        fixture.startOutage();
        assertThatThrownBy(lock::tryAcquire).isInstanceOf(UnavailableException.class);

        List<MutableSpan> waits = traces.spans("lock wait", 3);
        assertThat(waits).extracting(tag("outcome")).containsExactlyInAnyOrder("not_granted", "cancelled", "failed");
        assertThat(waits).filteredOn(wait -> wait.error() != null).hasSize(1);
        assertThat(traces.endedSoFar("lock hold")).isEmpty();
    }

    @Test
    void aHoldEndsWhenItsLeaseIsLostOrHandedOver(BatonFixture fixture) {
        Lease lost = lock.acquire();
        fixture.loseLeases(lock);
        assertThat(traces.span("lock hold").error()).isInstanceOf(LeaseLostException.class);
        lost.release();
        baton.importLease(lock.acquire().export()).orElseThrow().release();

        assertThat(traces.spans("lock hold", 2)).extracting(tag("outcome")).containsExactly("lost", "handed_over");
    }

    private boolean work() {
        traces.observe("work", () -> {});
        return true;
    }

    private void assertWorkIsInsideTheHoldOfTheRequest() {
        MutableSpan wait = traces.span("lock wait");
        MutableSpan hold = traces.span("lock hold");
        assertThat(List.of(wait.parentId(), hold.parentId()))
                .containsOnly(traces.span("request").id());
        assertThat(traces.span("work").parentId()).isEqualTo(hold.id());
        assertThat(wait.finishTimestamp()).isLessThanOrEqualTo(hold.startTimestamp());
    }

    private static Function<MutableSpan, String> tag(String name) {
        return span -> span.tag(name);
    }
}
