package dev.baton.cdi.cases;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import dev.baton.Baton;
import dev.baton.cases.Account;
import dev.baton.cases.GuardCases;
import dev.baton.cdi.CurrentLease;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import dev.baton.lock.LockTimeoutException;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.TimeoutException;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** The guards' cases for any CDI container, and those that only JTA and Mutiny have. */
public abstract class CdiCases extends GuardCases<Uni<String>> {
    protected static <T> T bean(Class<T> type) {
        return CDI.current().select(type).get();
    }

    @Override
    public Baton baton() {
        return bean(Baton.class);
    }

    @Override
    public CdiOrders orders() {
        return bean(CdiOrders.class);
    }

    @Override
    public DataSource database() {
        return bean(DataSource.class);
    }

    @Override
    public Lease currentLease() {
        return CurrentLease.get();
    }

    @Override
    public Uni<String> reactive(Supplier<CompletableFuture<String>> work) {
        return Uni.createFrom().completionStage(work);
    }

    @Override
    public CompletableFuture<String> subscribe(Uni<String> work) {
        return work.subscribeAsCompletionStage();
    }

    @Override
    public void inProgrammaticTransaction(Runnable work) {
        TransactionManager manager = bean(TransactionManager.class);
        try {
            manager.begin();
            work.run();
            manager.commit();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void setRollbackOnly() {
        transaction().setRollbackOnly();
    }

    private static TransactionSynchronizationRegistry transaction() {
        return bean(TransactionSynchronizationRegistry.class);
    }

    private static void atCommit(Runnable before, Runnable after) {
        transaction().registerInterposedSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {
                before.run();
            }

            @Override
            public void afterCompletion(int status) {
                after.run();
            }
        });
    }

    private static Uni<String> onAnotherThread(Supplier<String> step) {
        return Uni.createFrom().item(step).runSubscriptionOn(NEW_THREAD);
    }

    @Test
    public void lockIsStillHeldAfterTheCommit() {
        CompletableFuture<Boolean> held = new CompletableFuture<>();
        orders().lockedTransactional(id, () -> atCommit(() -> {}, () -> held.complete(isLocked())));

        assertThat(held).isCompletedWithValue(true);
    }

    @Test
    public void leaseLostWhileLaterCallbacksPrepareTheCommitRollsBack() {
        Account account = Account.open(database(), id);

        assertThatThrownBy(() -> orders().lockedTransactional(id, () -> {
                    account.add(100);
                    Lease lease = CurrentLease.get();
                    Runnable slowFlush = () -> {
                        revoke(lease);
                        waitUntil(() -> transaction().getTransactionStatus() == Status.STATUS_MARKED_ROLLBACK);
                    };
                    atCommit(slowFlush, () -> {});
                }))
                .isInstanceOf(LeaseLostException.class)
                .satisfies(lost -> assertThat(lost.getSuppressed()[0]).hasStackTraceContaining("RollbackException"))
                .satisfies(lost ->
                        assertThat(Throwables.getStackTraceAsString(lost)).doesNotContain("ConditionTimeout"));
        assertThat(account.balance()).isZero();
    }

    @Test
    public void transactionThatEndsWithItsUniIsUnderTheLock() {
        Account account = Account.open(database(), id);
        CompletableFuture<String> rest = new CompletableFuture<>();
        CompletableFuture<Boolean> heldAfterCommit = new CompletableFuture<>();
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        CompletableFuture<String> result = subscribe(orders().lockedTransactionalUni(id, () -> {
            account.add(1);
            atCommit(() -> {}, () -> heldAfterCommit.complete(isLocked()));
            started.complete(true);
            return reactive(() -> rest);
        }));
        started.join();
        rest.complete("done");

        assertThat(result.join()).isEqualTo("done");
        assertThat(heldAfterCommit).isCompletedWithValue(true);
        assertThat(account.balance()).isEqualTo(1);
        assertThat(isLocked()).isFalse();
    }

    @Test
    public void threadDoesNotShareTheLeaseOfATransactionThatItHasLeftOpen() {
        CompletableFuture<String> rest = new CompletableFuture<>();
        CompletableFuture<String> committed = orders().transactionalFuture(() -> {
            orders().locked(id, this::nextRun);
            return rest;
        });

        assertThatThrownBy(() -> orders().locked(id, this::nextRun)).isInstanceOf(LockTimeoutException.class);
        rest.complete("done");
        committed.join();
        assertThat(orders().locked(id, this::nextRun)).isEqualTo("run 2");
    }

    @Test
    public void uniTakesPartInItsSubscribersTransaction() {
        Account account = Account.open(database(), id);
        Supplier<Uni<String>> deposit = () -> {
            account.add(1);
            return Uni.createFrom().item("done");
        };

        orders().transactional(() -> {
            subscribe(orders().lockedReactive(id, () -> orders().onceReactive(id, deposit)))
                    .join();
            assertThat(isLocked()).isTrue();
            transaction().setRollbackOnly();
        });
        assertThat(account.balance()).isZero();

        subscribe(orders().onceReactive(id, deposit)).join();
        assertThat(account.balance()).isEqualTo(1);
    }

    @Test
    public void stepsOnOtherThreadsHaveTheLeaseAndEnterTheLockAgain() {
        Supplier<Uni<String>> inner =
                () -> Uni.createFrom().item(CurrentLease.get().name());
        Uni<String> outer = orders().lockedReactive(
                        id, () -> onAnotherThread(this::nextRun).chain(() -> orders().lockedReactive(id, inner)));

        assertThat(subscribe(outer).join()).isEqualTo("order:" + id);
    }

    @Test
    public void callbacksWithSeveralArgumentsHaveTheLease() {
        Supplier<Uni<String>> work = () -> Uni.combine()
                .all()
                .unis(onAnotherThread(() -> "a"), onAnotherThread(() -> "b"), onAnotherThread(() -> "c"))
                .with((a, b, c) -> a + b + c + " under " + CurrentLease.get().name())
                .emitOn(NEW_THREAD)
                .eventually(() -> Uni.createFrom().item(CurrentLease.get()));

        assertThat(subscribe(orders().lockedReactive(id, work)).join()).isEqualTo("abc under order:" + id);
    }

    @Test
    public void transactionInAStepOnAnotherThreadDependsOnTheLease() {
        Account account = Account.open(database(), id);
        Runnable losing = () -> {
            account.add(100);
            revoke(CurrentLease.get());
        };
        Supplier<String> step = () -> String.valueOf(catchThrowable(() -> orders().transactional(losing)));
        Uni<String> deposit = orders().lockedReactive(id, () -> onAnotherThread(step));

        assertThatThrownBy(subscribe(deposit)::join).hasCauseInstanceOf(LeaseLostException.class);
        assertThat(account.balance()).isZero();
    }

    @Test
    public void stepThatIsRunningKeepsTheLockAfterACancellation() {
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        CompletableFuture<String> end = new CompletableFuture<>();
        CompletableFuture<String> result = subscribe(orders().lockedReactive(
                        id,
                        () -> onAnotherThread(() -> {
                            started.complete(true);
                            return end.join();
                        })));
        started.join();
        result.cancel(false);

        assertThat(lock().tryAcquireWithin(Duration.ofMillis(200))).isEmpty();
        end.complete("done");
        waitUntil(() -> !isLocked());
    }

    @Test
    public void stepThatIsRunningKeepsTheLockButNotItsCallerAfterATimeout() {
        CompletableFuture<String> end = new CompletableFuture<>();
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        Uni<String> timeout = Uni.createFrom()
                .completionStage(started)
                .onItem()
                .transformToUni(unused -> Uni.createFrom().failure(new TimeoutException()));
        Supplier<Uni<String>> work = () -> Uni.combine().any().of(timeout.emitOn(NEW_THREAD), onAnotherThread(() -> {
            started.complete(true);
            return end.join();
        }));

        assertThatThrownBy(subscribe(orders().lockedReactive(id, work))::join)
                .hasCauseInstanceOf(TimeoutException.class);
        assertThat(lock().tryAcquireWithin(Duration.ofMillis(200))).isEmpty();
        end.complete("done");
        waitUntil(() -> !isLocked());
    }

    @Test
    public void workThatWaitsForAnExecutorKeepsTheLockForOneTermAfterACancellation() {
        CompletableFuture<Runnable> queued = new CompletableFuture<>();
        Supplier<Uni<String>> work = () -> Uni.createFrom().item(this::nextRun).runSubscriptionOn(queued::complete);
        CompletableFuture<String> result = subscribe(orders().lockedWithShortTerm(id, work));
        queued.join();
        Stopwatch sinceCancellation = Stopwatch.createStarted();
        result.cancel(false);

        waitUntil(() -> !isLocked());
        assertThat(sinceCancellation.elapsed()).isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    }

    @Test
    public void laterStepThatWaitsForAnExecutorNeverStartsAfterACancellation() {
        CompletableFuture<Runnable> queued = new CompletableFuture<>();
        Supplier<Uni<String>> later =
                () -> reactive(() -> completedFuture(nextRun())).runSubscriptionOn(queued::complete);
        CompletableFuture<String> result = subscribe(
                orders().lockedReactive(id, () -> onAnotherThread(this::nextRun).chain(later::get)));
        queued.join();
        result.cancel(false);
        waitUntil(() -> !isLocked());

        queued.join().run();
        assertThat(nextRun()).isEqualTo("run 2");
    }

    @Test
    public void laterStepThatWaitsForAnExecutorNeverStartsAfterATimeout() {
        CompletableFuture<Runnable> queued = new CompletableFuture<>();
        CompletableFuture<Boolean> timedOut = new CompletableFuture<>();
        Supplier<Uni<String>> later = () -> Uni.createFrom().item(this::nextRun).runSubscriptionOn(queued::complete);
        Supplier<Uni<String>> work = () -> Uni.combine()
                .all()
                .unis(
                        Uni.createFrom().item("first").chain(later::get),
                        Uni.createFrom().completionStage(timedOut))
                .with((text, unused) -> text);
        CompletableFuture<String> result = subscribe(orders().lockedReactive(id, work));
        queued.join();
        timedOut.completeExceptionally(new TimeoutException());
        assertThatThrownBy(result::join).hasCauseInstanceOf(TimeoutException.class);
        waitUntil(() -> !isLocked());

        queued.join().run();
        assertThat(nextRun()).isEqualTo("run 1");
    }

    @Test
    public void uniThatAStepReturnsAfterACancellationNeverStartsButCleanUpDoes() {
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        CompletableFuture<String> stepMayEnd = new CompletableFuture<>();
        CompletableFuture<Runnable> cleanUp = new CompletableFuture<>();
        Supplier<Uni<String>> slowStep = () -> {
            started.complete(true);
            stepMayEnd.join();
            return Uni.createFrom().item(this::nextRun);
        };
        Supplier<Uni<String>> work = () -> onAnotherThread(() -> "first")
                .chain(slowStep::get)
                .eventually(() -> Uni.createFrom().item(this::nextRun).runSubscriptionOn(cleanUp::complete));
        CompletableFuture<String> result = subscribe(orders().lockedReactive(id, work));
        started.join();
        result.cancel(false);
        cleanUp.join().run();
        stepMayEnd.complete("done");

        waitUntil(() -> !isLocked());
        assertThat(nextRun()).isEqualTo("run 2");
    }

    @Test
    public void cleanUpKeepsTheLockAfterACancellation() {
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        CompletableFuture<String> cleanUp = new CompletableFuture<>();
        Supplier<Uni<String>> work = () -> Uni.createFrom()
                .<String>emitter(endless -> started.complete(true))
                .eventually(() -> reactive(() -> cleanUp));
        CompletableFuture<String> result = subscribe(orders().lockedReactive(id, work));
        started.join();
        result.cancel(false);

        assertThat(lock().tryAcquireWithin(Duration.ofMillis(200))).isEmpty();
        cleanUp.complete("done");
        waitUntil(() -> !isLocked());
    }

    @Test
    public void leaseThatNoAnnotationTookMustBeHeldForACommit() {
        Account account = Account.open(database(), id);
        Consumer<Runnable> underLock = work -> lock().callLocked(Duration.ofMinutes(1), lease -> {
            work.run();
            return true;
        });
        Runnable losing = () -> {
            account.add(100);
            revoke(baton().currentLeases().get(0));
        };

        assertThatThrownBy(() -> underLock.accept(() -> orders().transactional(losing)))
                .isInstanceOf(LeaseLostException.class);
        assertThatThrownBy(() -> underLock.accept(() -> orders().apart(losing))).isInstanceOf(LeaseLostException.class);
        assertThatThrownBy(() -> underLock.accept(() -> inProgrammaticTransaction(losing)))
                .hasStackTraceContaining(LeaseLostException.class.getName());
        underLock.accept(() -> orders().transactional(() -> account.add(1)));
        assertThat(account.balance()).isEqualTo(1);
    }

    @Test
    public void callersTransactionTellsALostLeaseFromAnotherFailedCommit() {
        Runnable veto = () -> {
            throw new IllegalStateException("veto");
        };

        assertThatThrownBy(() -> orders().transactional(() -> {
                    orders().locked(id, this::nextRun);
                    atCommit(veto, () -> {});
                }))
                .isNotInstanceOf(LeaseLostException.class)
                .hasRootCauseMessage("veto");
        assertThatThrownBy(() -> orders().transactional(() -> revoke(orders().locked(id, this::currentLease))))
                .isInstanceOf(LeaseLostException.class);
    }

    @Test
    public void workHasItsSubscribersContext() {
        Uni<String> greeting = orders().lockedReactive(
                        id,
                        () -> Uni.createFrom()
                                .context(context -> Uni.createFrom().item(context.<String>get("name"))));

        assertThat(greeting.subscribeAsCompletionStage(Context.of("name", "ann"))
                        .join())
                .isEqualTo("ann");
    }

    @Test
    public void unisOutsideARequestWaitWithoutAThreadEach() {
        Lease other = lock().acquire();
        Supplier<Uni<String>> work = () -> reactive(() -> completedFuture(nextRun()));
        Supplier<CompletableFuture<?>> subscribeTwice = () -> CompletableFuture.allOf(
                subscribe(orders().lockedReactive(id, work)), subscribe(orders().lockedReactive(id, work)));
        CompletableFuture<?> both = supplyAsync(subscribeTwice, NEW_THREAD).join();

        assertThat(both).isNotDone();
        other.close();
        both.join();
        assertThat(nextRun()).isEqualTo("run 3");
    }

    @Test
    public void laterWorkBehindAnUndeclaredReturnTypeIsRefused() {
        assertThatThrownBy(() -> orders().locked(id, () -> completedFuture("later")))
                .hasMessageContainingAll(".locked cannot work", "unguarded");
    }
}
