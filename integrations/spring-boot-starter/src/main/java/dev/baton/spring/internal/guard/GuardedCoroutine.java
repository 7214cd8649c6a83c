package dev.baton.spring.internal.guard;

import dev.baton.Registration;
import dev.baton.guard.Admission;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import kotlin.Unit;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.Deferred;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.ThreadContextElement;
import kotlinx.coroutines.reactor.ReactorFlowKt;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.CoroutinesUtils;
import reactor.core.publisher.Mono;

/**
 * An element of a guarded coroutine's context. It gives each thread that the coroutine runs on the call's locks. And it
 * keeps the guards until the coroutine has completed, since one that is cancelled runs on until it notices.
 */
final class GuardedCoroutine extends AbstractCoroutineContextElement implements ThreadContextElement<Registration> {
    private static final CoroutineContext.Key<GuardedCoroutine> KEY = new CoroutineContext.Key<>() {};

    private final Admission admission;
    private final AtomicBoolean started = new AtomicBoolean();

    private GuardedCoroutine(Admission admission) {
        super(KEY);
        this.admission = admission;
    }

    /** Calls a suspending function. Spring starts a coroutine for it, with the context of its last argument. */
    static Publisher<?> call(ProxyMethodInvocation call, Admission admission) throws Throwable {
        Object[] arguments = call.getArguments().clone();
        int last = arguments.length - 1;
        CoroutineContext context = ((Continuation<?>) arguments[last]).getContext();
        arguments[last] = new ContextCarrier(context.plus(new GuardedCoroutine(admission)));
        Object result = call.invocableClone(arguments).proceed();
        // Other advice, such as a cache, may answer with a plain value.
        return result instanceof Publisher<?> publisher ? publisher : Mono.justOrEmpty(result);
    }

    /** Returns the publisher for a {@code Flow} or a {@code Deferred}. */
    static Optional<Publisher<?>> publisherOf(Object work, Admission admission) {
        if (work instanceof kotlinx.coroutines.flow.Flow<?> flow) {
            return Optional.of(ReactorFlowKt.asFlux(flow, new GuardedCoroutine(admission)));
        } else if (work instanceof Deferred<?> deferred) {
            keepUntilCompleted(admission, deferred);
            return Optional.of(CoroutinesUtils.deferredToMono(deferred)
                    .doOnCancel(() -> deferred.cancel((CancellationException) null)));
        }
        return Optional.empty();
    }

    private static void keepUntilCompleted(Admission admission, Job job) {
        CompletableFuture<Boolean> completed = new CompletableFuture<>();
        admission.keepUntil(completed);
        job.invokeOnCompletion(cause -> {
            completed.complete(true);
            return Unit.INSTANCE;
        });
    }

    /** The first job to run with this element is the guarded one, and the later ones are its children. */
    @Override
    public Registration updateThreadContext(CoroutineContext context) {
        Job job = context.get(Job.Key);
        if (job != null && !started.getAndSet(true)) {
            keepUntilCompleted(admission, job);
        }
        return admission.bindToThisThread();
    }

    @Override
    public void restoreThreadContext(CoroutineContext context, Registration binding) {
        binding.close();
    }

    private record ContextCarrier(CoroutineContext context) implements Continuation<Object> {
        @Override
        public CoroutineContext getContext() {
            return context;
        }

        @Override
        public void resumeWith(Object result) {
            throw new IllegalStateException("A proxy resumes its caller's own continuation, and never this one");
        }
    }
}
