package dev.baton.spring.internal.guard;

import static java.util.Objects.requireNonNull;

import dev.baton.guard.Admission;
import dev.baton.guard.GuardedCall;
import dev.baton.guard.GuardedTransaction;
import dev.baton.guard.Guards;
import dev.baton.guard.ReactorGuards;
import dev.baton.queue.PayloadCodec;
import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.Callers;
import dev.baton.spring.internal.Libraries;
import dev.baton.spring.internal.ReactiveSpans;
import dev.baton.spring.internal.codec.Codecs;
import dev.baton.spring.internal.transaction.ReactiveTransactions;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Work that Spring can turn into a publisher.
 *
 * @param adapter none for a suspending function, whose proxy itself turns it into a publisher and back
 */
record ReactiveReturn(
        AnnotatedMethod method,
        boolean mustSeeEnd,
        ResolvableType resultType,
        boolean many,
        @Nullable ReactiveAdapter adapter)
        implements ReturnKind {
    static ReturnKind suspending(AnnotatedMethod method, boolean mustSeeEnd) {
        ResolvableType type = method.returnType();
        boolean flow = type.toClass().getName().equals("kotlinx.coroutines.flow.Flow");
        return new ReactiveReturn(method, mustSeeEnd, flow ? type.getGeneric(0) : type, flow, null);
    }

    /** An adapter also takes a subtype, such as a {@code ParallelFlux}, but could not give one back. */
    static Optional<ReturnKind> adapting(AnnotatedMethod method, boolean mustSeeEnd) {
        ResolvableType type = method.returnType();
        return Stream.concat(
                        Stream.of(ReactiveAdapterRegistry.getSharedInstance()),
                        method.beans().getBeanProvider(ReactiveAdapterRegistry.class).stream())
                .flatMap(registry -> Stream.ofNullable(registry.getAdapter(type.toClass())))
                .filter(adapter -> adapter.getReactiveType() == type.toClass())
                .findFirst()
                .map(adapter -> new ReactiveReturn(
                        method,
                        mustSeeEnd,
                        adapter.isNoValue() ? ResolvableType.forClass(Void.class) : type.getGeneric(0),
                        adapter.isMultiValue(),
                        adapter));
    }

    @Override
    public Object invoke(Guards guards, Invocation invocation) {
        Publisher<?> guarded = invocation
                .awaitedBody()
                .<Publisher<?>>map(position -> guardOnceReady(guards, AwaitedBody.await(invocation, position)))
                .orElseGet(() -> guard(guards, invocation));
        return adapter == null ? guarded : requireNonNull(adapter.fromPublisher(guarded));
    }

    private Publisher<?> guardOnceReady(Guards guards, Mono<Invocation> ready) {
        return many
                ? ready.flatMapMany(invocation -> guard(guards, invocation))
                : ready.flatMap(invocation -> Mono.from(guard(guards, invocation)));
    }

    /** Each subscription has a transaction of its own, which may roll back without an exception. */
    private Publisher<?> guard(Guards guards, Invocation invocation) {
        Supplier<Publisher<?>> subscription = () -> guard(guards, invocation, new AtomicBoolean());
        return many ? Flux.defer(subscription::get) : Mono.defer(() -> Mono.from(subscription.get()));
    }

    private Publisher<?> guard(Guards guards, Invocation invocation, AtomicBoolean rolledBack) {
        Mono<Optional<String>> user = invocation.policy().perCaller()
                ? Callers.Reactive.ofSubscriber(invocation.threadsUser())
                : Mono.just(Optional.empty());
        Mono<Optional<GuardedTransaction>> transaction =
                Libraries.TRANSACTIONS ? ReactiveTransactions.current() : Mono.just(Optional.empty());
        Mono<GuardedCall> call = ReactiveSpans.underSubscriber(
                user.zipWith(transaction, invocation::describe).map(described -> described.undoneIf(rolledBack::get)));
        if (invocation.hasPlans()) {
            call = call.publishOn(Schedulers.boundedElastic());
        }
        ReactorGuards.Work work = admission -> ReactiveSpans.insideBatonsSpan(checked(start(invocation, admission)));
        UnaryOperator<Context> watch = context -> Libraries.TRANSACTIONS
                ? ReactiveTransactions.watchOwnTransaction(
                        context, invocation.call().getMethod(), rolledBack)
                : context;
        return many
                ? ReactorGuards.flux(guards, call, work).contextWrite(watch)
                : ReactorGuards.mono(guards, call, work).contextWrite(watch);
    }

    private Publisher<?> checked(Publisher<?> work) {
        return mustSeeEnd ? Flux.from(work).doOnNext(result -> ResponseBodies.requireFinished(method, result)) : work;
    }

    private Publisher<?> start(Invocation invocation, Admission admission) throws Throwable {
        if (adapter == null) {
            return GuardedCoroutine.call(invocation.call(), admission);
        }
        Object work = requireNonNull(invocation.proceed(), "The method returned null");
        Optional<Publisher<?>> ofKotlin =
                Libraries.COROUTINES ? GuardedCoroutine.publisherOf(work, admission) : Optional.empty();
        return ofKotlin.orElse(adapter.toPublisher(work));
    }

    @Override
    public PayloadCodec<Object> codec(Codecs codecs) {
        return many ? codecs.listOf(resultType) : codecs.of(resultType);
    }

    @Override
    public boolean isReactive() {
        return true;
    }
}
