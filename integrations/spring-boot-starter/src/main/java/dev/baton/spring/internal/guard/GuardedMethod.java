package dev.baton.spring.internal.guard;

import dev.baton.Baton;
import dev.baton.counter.KeyReusedException;
import dev.baton.guard.GuardExceptions;
import dev.baton.guard.Guards;
import dev.baton.guard.Idempotency;
import dev.baton.guard.KeyFunction;
import dev.baton.guard.KeyInUseException;
import dev.baton.guard.LimitDeniedException;
import dev.baton.guard.PlanLimiters;
import dev.baton.guard.Plans;
import dev.baton.guard.RunningCalls;
import dev.baton.guard.method.AnnotationRules;
import dev.baton.limit.Decision;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.LeaseOptions;
import dev.baton.spring.Idempotent;
import dev.baton.spring.Locked;
import dev.baton.spring.RateLimited;
import dev.baton.spring.RateLimitedException;
import dev.baton.spring.StillRunningException;
import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.BeanTypes;
import dev.baton.spring.internal.PlanBeans;
import dev.baton.spring.internal.codec.Codecs;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** The guards that a method's annotations ask for. */
record GuardedMethod(
        Guards guards,
        ReturnKind kind,
        CallerPolicy callers,
        boolean hasPlans,
        Optional<Integer> awaitedBody,
        EventLoopWarning eventLoop) {
    static GuardedMethod of(Baton baton, AnnotatedMethod method) {
        ConfigurableListableBeanFactory beans = method.beans();
        Optional<Locked> locked = method.annotation(Locked.class);
        Optional<Idempotent> idempotent = method.annotation(Idempotent.class);
        ReturnKind kind = ReturnKinds.of(method, locked.isPresent() || idempotent.isPresent());
        Guards.Builder guards = Guards.builder(baton, method.toString())
                .exceptions(new StarterExceptions(method))
                .countIn(beans.getBean(RunningCalls.class));
        method.annotation(RateLimited.class)
                .ifPresent(settings ->
                        guards.limit(new KeyExpression(method, settings.key()), limiters(baton, method, settings)));
        locked.ifPresent(settings -> guards.lock(
                new KeyExpression(method, settings.key()),
                LeaseOptions.renewing(method.duration(settings.term())),
                method.duration(settings.waitFor())));
        Optional<RequestFingerprint> request = idempotent
                .filter(Idempotent::checkRequest)
                .map(settings -> new RequestFingerprint(
                        method, Stream.of(settings.ignoring()).map(method::text).toList(), kind.isReactive()));
        idempotent.ifPresent(settings -> guards.idempotency(idempotency(method, settings, kind, request)));
        return new GuardedMethod(
                guards.build(),
                kind,
                CallerPolicy.of(method, kind),
                plansOf(method).isPresent(),
                request.flatMap(RequestFingerprint::awaitedBody),
                new EventLoopWarning(method));
    }

    @Nullable
    Object invoke(ProxyMethodInvocation call) throws Throwable {
        if (!kind.isReactive()) {
            eventLoop.checkThisThread();
        }
        // It is found now, since a publisher's guards may be entered on another thread.
        Optional<String> user = callers.perCaller() ? AsyncCallerPostProcessor.callerOf(call) : Optional.empty();
        return kind.invoke(guards, new Invocation(call, callers, user, hasPlans, awaitedBody));
    }

    static Optional<String> plansOf(AnnotatedMethod method) {
        return method.annotation(RateLimited.class)
                .map(settings -> method.text(settings.plans()).strip())
                .filter(name -> !name.isEmpty());
    }

    private static Function<String, RateLimiter> limiters(Baton baton, AnnotatedMethod method, RateLimited settings) {
        PlanLimiters limiters = PlanLimiters.parse(
                        baton,
                        method.name(settings.name()),
                        Stream.of(settings.limits()).map(method::text).toList(),
                        method.text(settings.onOutage()))
                .withLocalDenials(method.text(settings.localDenials()))
                .withPrefetch(method.text(settings.prefetch()));
        Plans<String> plans = plansOf(method)
                .map(name -> PlanBeans.get(method.beans(), name, String.class))
                .orElse(key -> List.of());
        return key -> limiters.forPlan(plans.limitsFor(key));
    }

    private static Idempotency idempotency(
            AnnotatedMethod method, Idempotent settings, ReturnKind kind, Optional<RequestFingerprint> fingerprint) {
        AnnotationRules.checkIdempotent(
                settings.name().isEmpty() && unnamedOverloads(method) > 1,
                settings.checkRequest(),
                settings.ignoring());
        KeyFunction request = fingerprint.isPresent() ? fingerprint.get() : arguments -> null;
        return new Idempotency(
                method.name(settings.name()),
                new KeyExpression(method, settings.key()),
                request,
                kind.codec(new Codecs(method.beans())),
                method.duration(settings.window()),
                method.duration(settings.timeout()),
                AnnotationRules.joinsTransaction(method.propagation(), kind.leavesCallersThread()));
    }

    private static long unnamedOverloads(AnnotatedMethod method) {
        return BeanTypes.methodsWith(Set.of(Idempotent.class), method.owner()).stream()
                .filter(other -> other.getName().equals(method.method().getName()))
                .flatMap(
                        other -> Stream.ofNullable(AnnotatedElementUtils.findMergedAnnotation(other, Idempotent.class)))
                .filter(settings -> settings.name().isEmpty())
                .count();
    }

    /** The exceptions that the annotations document. */
    private record StarterExceptions(AnnotatedMethod method) implements GuardExceptions {
        @Override
        public LimitDeniedException denied(String limiter, Decision decision) {
            return new RateLimitedException(limiter, decision);
        }

        @Override
        public KeyInUseException keyInUse(String message) {
            return new StillRunningException(message);
        }

        @Override
        public KeyReusedException keyReused(KeyReusedException cause) {
            return AnnotationRules.explain(cause, method.toString());
        }
    }
}
