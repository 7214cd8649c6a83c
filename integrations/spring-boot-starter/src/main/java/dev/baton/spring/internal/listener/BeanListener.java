package dev.baton.spring.internal.listener;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.baton.ConfigurationException;
import dev.baton.guard.queue.ListenerMethod;
import dev.baton.guard.queue.ListenerResult;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.spring.QueueListener;
import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.Callers;
import dev.baton.spring.internal.Libraries;
import dev.baton.spring.internal.ReactiveSpans;
import dev.baton.spring.internal.codec.Codecs;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.CoroutinesUtils;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Flux;

/** Calls a {@link QueueListener}, and waits until its work has ended, which is when the message is settled. */
final class BeanListener implements ListenerMethod {
    private final AnnotatedMethod method;
    private final Supplier<Object> bean;
    private final boolean takesDelivery;
    private final ResolvableType payloadType;
    private final boolean reactive;

    BeanListener(AnnotatedMethod method, String beanName) {
        this.method = method;
        checkArgument(method.beans().isSingleton(beanName), "a listener's bean must be a singleton");
        checkArgument(
                method.method().getParameterCount() == (method.isSuspending() ? 2 : 1),
                "a listener has one parameter, which is the payload or its Delivery");
        checkArgument(
                method.annotation(Async.class).isEmpty()
                        && !AnnotatedElementUtils.hasAnnotation(method.owner(), Async.class),
                "with @Async its message would be acknowledged before it is handled. Set its concurrency instead");
        checkArgument(
                !method.isSuspending() || Libraries.COROUTINES,
                "a suspending function needs the dependencies kotlinx-coroutines-reactor and kotlin-reflect");
        Class<?> result = method.method().getReturnType();
        boolean plain = result == void.class || CompletionStage.class.isAssignableFrom(result);
        reactive = !plain && Libraries.REACTOR && (method.isSuspending() || Reactive.canAwait(result));
        ResolvableType parameter = ResolvableType.forMethodParameter(method.method(), 0, method.owner());
        takesDelivery = parameter.toClass() == Delivery.class;
        payloadType = takesDelivery ? parameter.getGeneric(0) : parameter;
        // Only once it is complete does the bean have all its proxies.
        bean = Suppliers.memoize(() -> method.beans().getBean(beanName));
    }

    @Override
    public QueueListener annotation() {
        return method.annotation(QueueListener.class).orElseThrow();
    }

    @Override
    public String resolve(String attribute) {
        return method.text(attribute);
    }

    @Override
    public ConfigurationException mistake(String reason, Throwable cause) {
        return method.mistake(reason, cause);
    }

    @Override
    public String toString() {
        return method.toString();
    }

    @Override
    public PayloadCodec<Object> payloadCodec() {
        return new Codecs(method.beans()).of(payloadType);
    }

    @Override
    public ListenerResult result() {
        ResolvableType returned = method.returnType();
        if (method.isSuspending()) {
            return ListenerResult.ofAwaited(this, () -> codecOf(returned));
        } else if (reactive) {
            return ListenerResult.ofAwaited(this, () -> codecOf(returned.getGeneric(0)));
        } else if (CompletionStage.class.isAssignableFrom(returned.toClass())) {
            return ListenerResult.ofAwaited(
                    this, () -> codecOf(returned.as(CompletionStage.class).getGeneric(0)));
        }
        return ListenerResult.ofReturned(returned.toClass(), () -> codecOf(returned));
    }

    private Optional<PayloadCodec<Object>> codecOf(ResolvableType result) {
        return Codecs.hasNoValue(result) ? Optional.empty() : Optional.of(new Codecs(method.beans()).of(result));
    }

    /** Returns the method as the bean's proxy has it. */
    Method invocable() {
        Method invocable =
                AopUtils.selectInvocableMethod(method.method(), bean.get().getClass());
        ReflectionUtils.makeAccessible(invocable);
        return invocable;
    }

    @Override
    public Optional<Object> call(Delivery<Object> delivery) throws Exception {
        Object argument = takesDelivery ? delivery : delivery.payload();
        try {
            Object result = method.isSuspending()
                    ? Reactive.startCoroutine(invocable(), bean.get(), argument)
                    : invocable().invoke(bean.get(), argument);
            if (reactive) {
                result = Reactive.await(requireNonNull(result, "The listener returned null"));
            } else if (result instanceof CompletionStage<?> stage) {
                result = stage.toCompletableFuture().get();
            }
            return Optional.ofNullable(result);
        } catch (InvocationTargetException | ExecutionException e) {
            ReflectionUtils.rethrowException(requireNonNull(e.getCause()));
            throw e;
        }
    }

    private static final class Reactive {
        static boolean canAwait(Class<?> type) {
            return ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
        }

        static Object startCoroutine(Method function, Object bean, Object argument) {
            return CoroutinesUtils.invokeSuspendingFunction(function, bean, argument, null);
        }

        /** Returns the value of a type that has one at most. An interrupt cancels the work. */
        static @Nullable Object await(Object work) throws InterruptedException, ExecutionException {
            ReactiveAdapter adapter =
                    requireNonNull(ReactiveAdapterRegistry.getSharedInstance().getAdapter(work.getClass()));
            Flux<Object> values = Flux.from(ReactiveSpans.insideBatonsSpan(adapter.toPublisher(work)));
            Future<?> ended = (adapter.isMultiValue() ? values.then() : values.singleOrEmpty())
                    .contextWrite(Callers.Reactive::forNobody)
                    .toFuture();
            try {
                return ended.get();
            } finally {
                ended.cancel(true);
            }
        }
    }
}
