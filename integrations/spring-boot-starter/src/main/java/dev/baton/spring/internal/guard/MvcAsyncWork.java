package dev.baton.spring.internal.guard;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.baton.Registration;
import dev.baton.guard.Admission;
import dev.baton.guard.CallStyle;
import dev.baton.guard.Outcome;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.DeferredResultProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncManager;
import org.springframework.web.context.request.async.WebAsyncUtils;

/**
 * Leaves a call's guards when the asynchronous part of its request has ended. MVC runs a {@code StreamingResponseBody}
 * as a {@code Callable}, and completes an emitter through a {@code DeferredResult}, so these two cover every kind.
 */
final class MvcAsyncWork implements CallableProcessingInterceptor, DeferredResultProcessingInterceptor {
    private final Admission admission;
    private final @Nullable Object returned;

    /** Whoever sets it first leaves the guards: the task that starts, or the end of a request whose task has not. */
    private final AtomicBoolean taken = new AtomicBoolean();

    private volatile boolean wentAsynchronous;
    private volatile boolean givenUp;
    private volatile @Nullable Registration binding;

    MvcAsyncWork(Admission admission, @Nullable Object returned) {
        this.admission = admission;
        this.returned = returned;
    }

    void watch(ServletRequestAttributes request) {
        WebAsyncManager manager = WebAsyncUtils.getAsyncManager(request.getRequest());
        manager.registerCallableInterceptor(this, this);
        manager.registerDeferredResultInterceptor(this, this);
        // These run before MVC's own, which set a result that is not the work's.
        Optional.ofNullable(manager.getAsyncWebRequest()).ifPresent(async -> {
            async.addTimeoutHandler(() -> givenUp = true);
            async.addErrorHandler(failure -> givenUp = true);
        });
        request.registerDestructionCallback(
                "baton-" + UUID.randomUUID(),
                () -> {
                    if (!wentAsynchronous) {
                        exitUnlessTaken();
                    }
                },
                RequestAttributes.SCOPE_REQUEST);
    }

    @Override
    public <T> void beforeConcurrentHandling(NativeWebRequest request, Callable<T> task) {
        wentAsynchronous = true;
    }

    @Override
    public <T> void preProcess(NativeWebRequest request, Callable<T> task) {
        checkState(!taken.getAndSet(true), "The request has ended, and its guards with it");
        binding = admission.bindToThisThread();
    }

    @Override
    public <T> void postProcess(NativeWebRequest request, Callable<T> task, @Nullable Object result) {
        requireNonNull(binding).close();
        exit(task, result);
    }

    @Override
    public <T> void afterCompletion(NativeWebRequest request, Callable<T> task) {
        exitUnlessTaken();
    }

    @Override
    public <T> void beforeConcurrentHandling(NativeWebRequest request, DeferredResult<T> deferred) {
        wentAsynchronous = true;
    }

    @Override
    public <T> void postProcess(NativeWebRequest request, DeferredResult<T> deferred, @Nullable Object result) {
        if (givenUp) {
            abandon(deferred);
        } else {
            taken.set(true);
            exit(deferred, result);
        }
    }

    @Override
    public <T> void afterCompletion(NativeWebRequest request, DeferredResult<T> deferred) {
        abandon(deferred);
    }

    /** Once its request is over, a {@code DeferredResult} ignores its result, so nothing says when its work ends. */
    private void abandon(DeferredResult<?> deferred) {
        if (deferred.equals(returned) && !taken.get()) {
            admission.keepForOneTerm();
        }
        exitUnlessTaken();
    }

    /** What this throws takes the place of the result. */
    @SuppressWarnings("ReferenceEquality") // only the very object that the method returned has its result
    private void exit(Object work, @Nullable Object result) {
        if (result instanceof Throwable) {
            var unused = admission.exit(Outcome.FAILED, CallStyle.BLOCKING);
        } else {
            Outcome outcome = work == returned ? Outcome.succeeded(result) : Outcome.SUCCEEDED_UNRECORDED;
            CallStyle.join(admission.exit(outcome, CallStyle.BLOCKING));
        }
    }

    private void exitUnlessTaken() {
        if (!taken.getAndSet(true)) {
            var unused = admission.exit(Outcome.CANCELLED, CallStyle.BLOCKING);
        }
    }
}
