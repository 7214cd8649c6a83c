package dev.baton.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.cases.Orders.Payment;
import dev.baton.cases.Orders.Receipt;
import dev.baton.counter.KeyReusedException;
import dev.baton.guard.Fingerprints;
import dev.baton.guard.InvalidKeyException;
import dev.baton.guard.KeyInUseException;
import dev.baton.guard.LimitDeniedException;
import dev.baton.guard.Plans;
import dev.baton.guard.ResultNotStoredException;
import dev.baton.limit.Limit;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import dev.baton.lock.LockTimeoutException;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What the guards' annotations do in every framework. Each case has an id of its own, so all share one application.
 *
 * @param <R> the framework's lazy type for one text
 */
public abstract class GuardCases<R> implements Application<R> {
    /** The plans for {@link Orders#limited}. */
    public static final Plans<String> PLANS =
            user -> user.startsWith("gold") ? List.of(Limit.parse("3 per day")) : List.of();

    /** Runs each task on a thread that has no request, user or transaction. */
    protected static final Executor NEW_THREAD = task -> new Thread(task).start();

    /** The running case's key. */
    protected final String id = UUID.randomUUID().toString();

    private final AtomicInteger runs = new AtomicInteger();

    /** For a framework's test. */
    protected GuardCases() {}

    /** Returns the lock of the case's id. */
    protected final DistributedLock lock() {
        return baton().lock("order:" + id);
    }

    /** Returns whether anyone holds that lock. */
    protected final boolean isLocked() {
        return !lock().inspect().holders().isEmpty();
    }

    /** Takes that lock from its holder, and returns once the lease shows it. */
    protected final void revoke(Lease lease) {
        var unused = lock().async().forceRelease();
        waitUntil(() -> !lease.isHeld());
    }

    /** Waits for a condition. */
    protected static void waitUntil(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .atMost(ofMinutes(1))
                .until(condition);
    }

    /** Returns the next run's number, as the result of work. */
    protected final String nextRun() {
        return "run " + runs.incrementAndGet();
    }

    private static String boom() {
        throw new IllegalStateException("boom");
    }

    // Locks

    @ParameterizedTest
    @EnumSource
    public void lockIsTheClientsLockOfThatNameAndIsReentrant(Kind kind) {
        String result = kind.locked(this, id, () -> {
            Lease outer = currentLease();
            assertThat(lock().tryAcquire()).isEmpty();
            assertThat(orders().locked(id, this::currentLease).fencingToken()).isEqualTo(outer.fencingToken());
            return outer.name();
        });

        assertThat(result).isEqualTo("order:" + id);
        assertThat(isLocked()).isFalse();
        assertThatIllegalStateException().isThrownBy(this::currentLease);
    }

    @ParameterizedTest
    @EnumSource
    public void failureReleasesTheLockAndReachesTheCaller(Kind kind) {
        assertThatThrownBy(() -> kind.locked(this, id, GuardCases::boom)).hasMessage("boom");
        assertThat(isLocked()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    public void workWhoseLeaseWasLostIsNoSuccess(Kind kind) {
        assertThatThrownBy(() -> kind.locked(this, id, () -> {
                    revoke(currentLease());
                    return "done";
                }))
                .isInstanceOf(LeaseLostException.class);
    }

    @Test
    public void callWhoseWaitRunsOutDoesNotRun() {
        Lease other = lock().acquire();
        try (other) {
            assertThatThrownBy(() -> orders().locked(id, this::nextRun)).isInstanceOf(LockTimeoutException.class);
        }
        assertThat(runs).hasValue(0);
    }

    @Test
    public void argumentIsOnlyText() {
        String item = "' + T(System).exit(1) + '${orders.wait}#{1}{payment.amount}$1\\" + id;

        assertThat(orders().lockedByItem(
                                new Payment(item, 1), () -> currentLease().name()))
                .isEqualTo("item:" + item);
    }

    @Test
    public void keyWithANullPartOrTooLongIsRefused() {
        assertThatThrownBy(() -> orders().locked(null, this::nextRun))
                .isInstanceOf(InvalidKeyException.class)
                .hasMessageContaining("part that is null");
        assertThatThrownBy(() -> orders().locked("x".repeat(2000), this::nextRun))
                .isInstanceOf(InvalidKeyException.class);
        assertThat(runs).hasValue(0);
    }

    @Test
    public void lockIsHeldUntilAFutureCompletesEvenIfItsCallerCancels() {
        CompletableFuture<String> work = new CompletableFuture<>();
        orders().lockedFuture(id, () -> work).cancel(true);
        assertThat(isLocked()).isTrue();

        work.completeExceptionally(new IOException());
        waitUntil(() -> !isLocked());
    }

    @Test
    public void reactiveWorkIsLockedForEachSubscriptionUntilItEndsOrIsCancelled() {
        CompletableFuture<String> work = new CompletableFuture<>();
        R lazy = orders().lockedReactive(
                        id,
                        () -> reactive(() -> {
                            runs.incrementAndGet();
                            return work.copy();
                        }));
        assertThat(isLocked()).isFalse();

        CompletableFuture<String> first = subscribe(lazy);
        waitUntil(() -> runs.get() == 1);
        assertThat(isLocked()).isTrue();
        first.cancel(false);
        waitUntil(() -> !isLocked());

        CompletableFuture<String> second = subscribe(lazy);
        waitUntil(() -> runs.get() == 2);
        assertThat(isLocked()).isTrue();
        work.complete("done");
        assertThat(second.join()).isEqualTo("done");
        assertThat(isLocked()).isFalse();
    }

    @Test
    public void subscriberThatStopsWaitingLeavesTheLineAndNeverRuns() {
        Lease other = lock().acquire();
        try (other) {
            Supplier<R> work = () -> reactive(() -> completedFuture(nextRun()));
            CompletableFuture<String> waiting = supplyAsync(
                            () -> subscribe(orders().lockedReactive(id, work)), NEW_THREAD)
                    .join();
            waitUntil(() -> lock().inspect().waiters() > 0);
            waiting.cancel(false);
            waitUntil(() -> lock().inspect().waiters() == 0);
        }
        assertThat(Kind.REACTIVE.locked(this, id, this::nextRun)).isEqualTo("run 1");
    }

    @Test
    public void lostLeaseCancelsReactiveWork() {
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<Lease> lease = new CompletableFuture<>();
        CompletableFuture<String> result = subscribe(orders().lockedReactive(id, () -> {
            Lease own = currentLease();
            return reactive(() -> {
                lease.complete(own);
                return work;
            });
        }));
        revoke(lease.join());

        assertThatThrownBy(result::join).hasCauseInstanceOf(LeaseLostException.class);
        waitUntil(work::isCancelled);
    }

    // Limits

    @Test
    public void limitIsTheClientsLimiterOfThatName() {
        orders().limited(id);
        assertThat(baton().limiter("search", Limit.parse("2/h"), Limit.parse("5 per day"))
                        .tryAcquire(id)
                        .allowed())
                .isTrue();

        assertThatThrownBy(() -> orders().limited(id))
                .isInstanceOfSatisfying(
                        LimitDeniedException.class,
                        denied -> assertThat(denied.decision().limits()).hasSize(2));
        orders().limited("another " + id);
    }

    @Test
    public void tenantGetsTheLimitsOfItsPlan() {
        IntStream.range(0, 3).forEach(call -> orders().limited("gold " + id));

        assertThatThrownBy(() -> orders().limited("gold " + id)).isInstanceOf(LimitDeniedException.class);
    }

    @Test
    public void reactiveWorkTakesAPermitForEachSubscription() {
        R lazy = orders().limitedReactive(id, () -> reactive(() -> completedFuture(nextRun())));

        assertThat(subscribe(lazy).join()).isEqualTo("run 1");
        assertThat(subscribe(lazy).join()).isEqualTo("run 2");
        assertThatThrownBy(subscribe(lazy)::join).hasCauseInstanceOf(LimitDeniedException.class);
    }

    // Idempotency

    @ParameterizedTest
    @EnumSource
    public void repeatGetsTheFirstResultUnlessThatFailed(Kind kind) {
        assertThatThrownBy(() -> kind.once(this, id, GuardCases::boom)).hasMessage("boom");

        assertThat(List.of(id, id, id + "2"))
                .map(key -> kind.once(this, key, this::nextRun))
                .containsExactly("run 1", "run 1", "run 2");
    }

    @Test
    public void repeatOfARunningCallIsRefused() {
        assertThatThrownBy(() -> orders().once(id, () -> orders().once(id, this::nextRun)))
                .isInstanceOf(KeyInUseException.class);
    }

    @ParameterizedTest
    @EnumSource
    public void eachUserRunsOnceAndGetsTheirOwnResult(Kind kind) {
        assertThat(List.of("ann", "bob", "ann", "bob"))
                .map(user -> as(user, () -> kind.once(this, id, this::nextRun)))
                .containsExactly("run 1", "run 2", "run 1", "run 2");
    }

    @Test
    public void workWithNoUserNeitherRepeatsAUsersCallNorGetsItsResult() {
        as("ann", () -> orders().once(id, this::nextRun));

        assertThatThrownBy(() -> orders().once(id, this::nextRun))
                .isInstanceOf(KeyReusedException.class)
                .hasMessageContainingAll(".once", "shared = true");
    }

    @Test
    public void sharedKeyRunsOnceWhoeverSendsIt() {
        Supplier<String> call = () -> orders().onceForAll(id, this::nextRun);

        assertThat(List.of(as("ann", call), as("bob", call), call.get())).containsOnly("run 1");
    }

    @Test
    public void repeatMustHaveTheSameArgumentsExceptThoseIgnored() {
        Supplier<Receipt> work = () -> new Receipt(runs.incrementAndGet(), 5);
        orders().pay(id, new Payment("tea", 5), 1, work);

        assertThat(orders().pay(id, new Payment("tea", 5), 2, work)).isEqualTo(new Receipt(1, 5));
        assertThatThrownBy(() -> orders().pay(id, new Payment("tea", 6), 1, work))
                .isInstanceOf(KeyReusedException.class);
    }

    @Test
    public void everyFrameworkStoresAResultInTheSamePlaceAndForm() {
        Payment payment = new Payment("tea", 5);
        as("ann", () -> orders().pay(id, payment, 1, () -> new Receipt(1, 5)));

        var repeat = baton().deduplicator("payments", ofDays(1))
                .forCaller("user 0:ann")
                .forRequest(Fingerprints.of(Arrays.asList(id, payment, null)))
                .begin(id, ofMinutes(1));
        assertThat(repeat.result().map(bytes -> new String(bytes, UTF_8))).hasValue("\0{\"number\":1,\"amount\":5}");
    }

    @Test
    public void workWhoseResultIsTooLargeIsNotRunAgain() {
        assertThat(orders().once(id, () -> "x".repeat(2 << 20))).hasSize(2 << 20);

        assertThatThrownBy(() -> orders().once(id, this::nextRun)).isInstanceOf(ResultNotStoredException.class);
    }

    @Test
    public void cancelledWorkKeepsItsKey() {
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> first = subscribe(orders().onceReactive(
                        id,
                        () -> reactive(() -> {
                            runs.incrementAndGet();
                            return work;
                        })));
        waitUntil(() -> runs.get() == 1);
        first.cancel(false);
        waitUntil(work::isCancelled);

        assertThatThrownBy(() -> Kind.REACTIVE.once(this, id, this::nextRun)).isInstanceOf(KeyInUseException.class);
    }

    // Transactions

    @Test
    public void nextHolderSeesWhatTheLastCommitted() {
        Account account = Account.open(database(), id);
        List<CompletableFuture<Void>> deposits = IntStream.range(0, 20)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> orders().lockedTransactional(id, () -> account.add(1)), NEW_THREAD))
                .toList();
        deposits.forEach(CompletableFuture::join);

        assertThat(account.balance()).isEqualTo(20);
    }

    @Test
    public void lockLastsUntilItsCallersTransactionEndsWhoseLaterCallsShareIt() {
        orders().transactional(() -> {
            orders().lockedTransactionalFuture(id, this::nextRun).join();
            assertThat(isLocked()).isTrue();
            orders().locked(id, this::nextRun);
            orders().apart(() -> orders().locked(id, this::nextRun));
            assertThat(isLocked()).isTrue();
        });

        assertThat(runs).hasValue(3);
        assertThat(isLocked()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    public void lostLeaseRollsBackAndTheRetryIsCommitted(Nesting nesting) {
        Account account = Account.open(database(), id);
        Runnable losing = nesting.around(this, id, () -> {
            account.add(100);
            revoke(orders().locked(id, this::currentLease));
        });

        assertThatThrownBy(losing::run).hasStackTraceContaining(LeaseLostException.class.getName());
        waitUntil(() -> !isLocked());
        nesting.around(this, id, () -> account.add(1)).run();
        assertThat(account.balance()).isEqualTo(1);
        assertThat(isLocked()).isFalse();
    }

    @Test
    public void leaseLostAfterItsMethodPreventsTheCallersCommit() {
        Account account = Account.open(database(), id);

        assertThatThrownBy(() -> orders().transactional(() -> {
                    account.add(100);
                    revoke(orders().locked(id, this::currentLease));
                }))
                .hasStackTraceContaining(LeaseLostException.class.getName());
        assertThat(account.balance()).isZero();
    }

    @Test
    public void onlyTheTransactionsAfterTheLossAreRolledBack() {
        Account account = Account.open(database(), id);

        assertThatThrownBy(() -> orders().locked(id, () -> {
                    orders().transactional(() -> account.add(1));
                    revoke(currentLease());
                    orders().transactional(() -> account.add(100));
                    return "done";
                }))
                .isInstanceOf(LeaseLostException.class);
        orders().transactional(() -> account.add(10));
        assertThat(account.balance()).isEqualTo(11);
    }

    @Test
    public void workThatWasRolledBackWithoutAnExceptionRunsAgain() {
        Account account = Account.open(database(), id);
        Runnable deposit = () -> orders().onceTransactional(id, () -> account.add(1));

        orders().onceTransactional(id, this::setRollbackOnly);
        orders().transactional(() -> {
            setRollbackOnly();
            orders().onceTransactional(id, this::nextRun);
        });
        deposit.run();
        deposit.run();

        assertThat(account.balance()).isEqualTo(1);
        assertThat(isLocked()).isFalse();
    }

    @Test
    public void resultIsStoredOnlyOnceItsTransactionHasCommitted() {
        Account account = Account.open(database(), id);
        Runnable joining = () -> orders().onceTransactional(id, () -> account.add(1));
        Runnable apart = () -> orders().onceApart(id, () -> account.add(10));

        assertThatThrownBy(() -> orders().transactional(() -> {
                    apart.run();
                    joining.run();
                    assertThatThrownBy(joining::run).isInstanceOf(KeyInUseException.class);
                    boom();
                }))
                .hasMessage("boom");
        assertThat(account.balance()).isEqualTo(10);

        orders().transactional(joining);
        joining.run();
        apart.run();
        assertThat(account.balance()).isEqualTo(11);
    }
}
