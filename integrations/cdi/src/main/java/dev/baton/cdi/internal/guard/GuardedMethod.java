package dev.baton.cdi.internal.guard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.ConfigurationException;
import dev.baton.cdi.Idempotent;
import dev.baton.cdi.RateLimited;
import dev.baton.guard.Admission;
import dev.baton.guard.CallStyle;
import dev.baton.guard.GuardedCall;
import dev.baton.guard.Guards;
import dev.baton.guard.LockScope;
import dev.baton.guard.Outcome;
import dev.baton.guard.method.Types;
import jakarta.interceptor.InvocationContext;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Puts one method's guards around its calls. */
final class GuardedMethod {
    private final BeanMethod method;
    private final Guards guards;
    private final ReturnKind kind;
    private final CallContext context;
    private final boolean perCaller;
    private final boolean hasPlans;
    private final boolean beginsTransactions;

    GuardedMethod(BeanMethod method, Guards guards, ReturnKind kind, CallContext context) {
        this.method = method;
        this.guards = guards;
        this.kind = kind;
        this.context = context;
        perCaller = method.annotation(Idempotent.class)
                .filter(once -> !once.shared())
                .isPresent();
        hasPlans = method.annotation(RateLimited.class)
                .filter(limit -> !limit.plans().isEmpty())
                .isPresent();
        beginsTransactions = method.propagation()
                .filter(type -> type.matches("REQUIRED|REQUIRES_NEW"))
                .isPresent();
    }

    @Nullable
    Object invoke(InvocationContext call) throws Throwable {
        // The user is found now, since a Uni may be subscribed to on another thread.
        CompletableFuture<Optional<String>> user = perCaller ? context.user() : completedFuture(Optional.empty());
        return switch (kind) {
            case PLAIN -> new Run(call, user).plain();
            case STAGE -> new Run(call, user).stage();
            case UNI -> GuardedUni.of(() -> new Run(call, user));
        };
    }

    /** One call, or one subscription to a call's {@code Uni}. It takes note of the thread that creates it. */
    final class Run {
        final EventLoop eventLoop = EventLoop.ofThisThread();

        private final InvocationContext call;
        private final CompletableFuture<GuardedCall> described;
        private final AtomicBoolean rolledBack = new AtomicBoolean();

        private Run(InvocationContext call, CompletableFuture<Optional<String>> user) {
            this.call = call;
            GuardedCall anyones = context.transactions
                    .describe(GuardedCall.of(call.getParameters()))
                    .within(LockScope.ofThisThread())
                    .undoneIf(rolledBack::get);
            described = user.thenApply(name -> name.map(anyones::byCaller).orElse(anyones));
        }

        private @Nullable Object plain() throws Throwable {
            if (EventLoop.runsThisThread()) {
                throw new ConfigurationException(
                        method + " was called on " + Thread.currentThread().getName()
                                + ", an event loop that Baton's annotation would block. Have the method return a Uni or a"
                                + " CompletionStage, or call it on a worker thread, as @Blocking does");
            }
            return guards.call(CallStyle.join(described), () -> {
                Object result = proceed();
                if (result != null && Types.worksLater(result.getClass())) {
                    throw method.mistake(ReturnKind.unseenEnd(result.getClass()), null);
                }
                return result;
            });
        }

        private CompletableFuture<?> stage() {
            if (!EventLoop.runsThisThread()) {
                return waitForUser().thenCompose(known -> guards.callStage(known, this::proceed));
            }
            CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
            enterLater(result)
                    .thenCompose(admission -> admission.isReplay()
                            ? completedFuture(admission.replayedResult())
                            : admission.exitAfter(start(admission)))
                    .whenCompleteAsync(
                            (value, failure) -> {
                                if (failure == null) {
                                    result.complete(value);
                                } else {
                                    result.completeExceptionally(CallStyle.unwrap(failure));
                                }
                            },
                            eventLoop.resume());
            return result;
        }

        private CompletionStage<@Nullable Object> start(Admission admission) {
            try {
                Object work = requireNonNull(admission.run(this::proceed), "The method returned null");
                return ((CompletionStage<?>) work).thenApply(value -> value);
            } catch (Throwable failure) {
                return failedFuture(failure);
            }
        }

        /** Returns whether this thread may wait, and has a request or a transaction that no other thread would have. */
        boolean isBoundToThisThread() {
            return !EventLoop.runsThisThread() && (context.isInRequest() || context.transactions.isInTransaction());
        }

        /** Enters the guards while this thread waits. The future is complete when it is returned. */
        CompletableFuture<Admission> enterNow(CompletableFuture<?> withdrawn) {
            return waitForUser()
                    .thenCompose(known -> guards.enter(known, CallStyle.BLOCKING))
                    .thenApply(admission -> unless(withdrawn, admission));
        }

        /** Enters the guards with no thread waiting. The future completes on the caller's event loop, if it has one. */
        CompletableFuture<Admission> enterLater(CompletableFuture<?> withdrawn) {
            return described
                    .thenComposeAsync(
                            known -> {
                                CompletableFuture<Admission> entering = guards.enter(known, CallStyle.ASYNCHRONOUS);
                                withdrawn.whenComplete((result, failure) -> entering.cancel(false));
                                return entering;
                            },
                            // The application's plans may block.
                            hasPlans ? eventLoop.worker() : Runnable::run)
                    .whenCompleteAsync((admission, failure) -> {}, eventLoop.resume())
                    .thenApply(admission -> unless(withdrawn, admission));
        }

        private CompletableFuture<GuardedCall> waitForUser() {
            var unused = described.handle((known, failure) -> true).join();
            return described;
        }

        /** Gives back what was granted to a caller who has gone. */
        private Admission unless(CompletableFuture<?> withdrawn, Admission admission) {
            if (withdrawn.isDone()) {
                admission.exit(Outcome.FAILED, CallStyle.ASYNCHRONOUS);
                throw new CancellationException();
            }
            return admission;
        }

        /** Calls the method, through any interceptors that are left. */
        @Nullable
        Object proceed() throws Exception {
            return JtaTransactions.proceed(call, beginsTransactions ? rolledBack : null);
        }
    }
}
