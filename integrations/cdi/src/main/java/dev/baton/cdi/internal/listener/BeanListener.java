package dev.baton.cdi.internal.listener;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.reflect.TypeToken;
import dev.baton.ConfigurationException;
import dev.baton.cdi.QueueListener;
import dev.baton.cdi.internal.PayloadCodecs;
import dev.baton.cdi.internal.Placeholders;
import dev.baton.cdi.internal.RequestScope;
import dev.baton.cdi.internal.guard.BeanMethod;
import dev.baton.guard.method.AnnotationRules;
import dev.baton.guard.method.Types;
import dev.baton.guard.queue.ListenerMethod;
import dev.baton.guard.queue.ListenerResult;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import io.smallrye.mutiny.Uni;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls a {@link QueueListener}, and waits until its work has ended, which is when the message is settled. */
final class BeanListener implements ListenerMethod {
    private final BeanMethod method;
    private final Object bean;
    private final PayloadCodecs codecs;
    private final RequestScope scope;
    private final TypeToken<?> parameter;
    private final TypeToken<?> returned;
    private final boolean takesDelivery;
    private final boolean returnsUni;
    private final boolean returnsStage;

    BeanListener(BeanMethod method, Object bean, PayloadCodecs codecs, RequestScope scope) {
        this.method = method;
        this.bean = bean;
        this.codecs = codecs;
        this.scope = scope;
        Method target = method.method();
        AnnotationRules.whyUnreachable(target, method.owner()).ifPresent(reason -> {
            throw new IllegalArgumentException(reason);
        });
        checkArgument(
                target.getParameterCount() == 1, "a listener has one parameter, which is the payload or its Delivery");
        parameter = method.resolve(target.getGenericParameterTypes()[0]);
        returned = method.resolve(target.getGenericReturnType());
        takesDelivery = parameter.getRawType() == Delivery.class;
        returnsUni = target.getReturnType().getName().equals("io.smallrye.mutiny.Uni");
        returnsStage = returned.isSubtypeOf(CompletionStage.class);
        if (!returnsUni && !returnsStage) {
            requireWorkEndsOnReturn();
        }
        target.setAccessible(true);
    }

    private void requireWorkEndsOnReturn() {
        checkArgument(
                !Types.arrivesLater(returned.getRawType()),
                "Baton cannot wait for a %s. Return a CompletionStage or a Uni",
                returned.getRawType().getSimpleName());
        Stream.of(method.method().getAnnotations(), method.owner().getAnnotations())
                .flatMap(Stream::of)
                .map(annotation -> annotation.annotationType().getSimpleName())
                .forEach(name -> checkArgument(
                        !name.matches("Asynchronous|RunOnVirtualThread"),
                        "with @%s its message could be acknowledged before it is handled. Set its concurrency instead",
                        name));
    }

    @Override
    public QueueListener annotation() {
        return method.declarations()
                .flatMap(declared -> Stream.ofNullable(declared.getAnnotation(QueueListener.class)))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public String resolve(String attribute) {
        return Placeholders.resolve(attribute);
    }

    @Override
    public PayloadCodec<Object> payloadCodec() {
        return codecs.of((takesDelivery ? contentOf(parameter, Delivery.class) : parameter).getType());
    }

    @Override
    public ListenerResult result() {
        if (returnsUni || returnsStage) {
            Class<?> wrapper = returnsUni ? returned.getRawType() : CompletionStage.class;
            return ListenerResult.ofAwaited(this, () -> codecOf(contentOf(returned, wrapper)));
        }
        return ListenerResult.ofReturned(returned.getRawType(), () -> codecOf(returned));
    }

    @Override
    public Optional<Object> call(Delivery<Object> delivery) throws Exception {
        try {
            return scope.run(() -> Optional.ofNullable(invoke(takesDelivery ? delivery : delivery.payload())));
        } catch (InvocationTargetException | ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            Throwables.throwIfUnchecked(cause);
            throw cause instanceof Exception checked ? checked : e;
        }
    }

    private @Nullable Object invoke(Object argument) throws Exception {
        Object result = method.method().invoke(bean, argument);
        if (returnsUni) {
            return Mutiny.await(requireNonNull(result, "The listener returned null"));
        }
        return result instanceof CompletionStage<?> stage
                ? stage.toCompletableFuture().get()
                : result;
    }

    @Override
    public ConfigurationException mistake(String reason, Throwable cause) {
        return method.mistake(reason, cause);
    }

    @Override
    public String toString() {
        return method.toString();
    }

    private Optional<PayloadCodec<Object>> codecOf(TypeToken<?> result) {
        return Optional.of(result.getType())
                .filter(type -> !PayloadCodecs.hasNoValue(type))
                .map(codecs::of);
    }

    private static TypeToken<?> contentOf(TypeToken<?> type, Class<?> wrapper) {
        return type.resolveType(wrapper.getTypeParameters()[0]);
    }

    private static final class Mutiny {
        /** An interrupt cancels the work. */
        static @Nullable Object await(Object work) throws InterruptedException, ExecutionException {
            Future<?> ended = ((Uni<?>) work).subscribeAsCompletionStage();
            try {
                return ended.get();
            } finally {
                ended.cancel(true);
            }
        }
    }
}
