package dev.baton.cdi.internal.guard;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import com.google.common.reflect.TypeToken;
import dev.baton.Baton;
import dev.baton.Durations;
import dev.baton.cdi.Idempotent;
import dev.baton.cdi.Locked;
import dev.baton.cdi.RateLimited;
import dev.baton.cdi.internal.PayloadCodecs;
import dev.baton.cdi.internal.Placeholders;
import dev.baton.counter.KeyReusedException;
import dev.baton.guard.GuardExceptions;
import dev.baton.guard.Guards;
import dev.baton.guard.Idempotency;
import dev.baton.guard.KeyFunction;
import dev.baton.guard.PlanLimiters;
import dev.baton.guard.Plans;
import dev.baton.guard.RunningCalls;
import dev.baton.guard.method.AnnotationRules;
import dev.baton.guard.method.KeyTemplate;
import dev.baton.guard.method.Types;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.PayloadCodec;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.literal.NamedLiteral;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the guards that a method's annotations ask for. */
@Dependent
class GuardFactory {
    private static final Pattern REST_RESPONSE =
            Pattern.compile("jakarta\\.ws\\.rs\\.core\\.Response|org\\.jboss\\.resteasy\\.reactive\\.RestResponse");

    private final Supplier<Baton> baton;
    private final Instance<Plans<String>> plans;
    private final PayloadCodecs codecs;
    private final RunningCalls running;
    private final CallContext context;

    @Inject
    GuardFactory(
            Instance<Baton> baton,
            @Any Instance<Plans<String>> plans,
            PayloadCodecs codecs,
            RunningCalls running,
            CallContext context) {
        // A producer with no scope would connect again each time.
        this.baton = Suppliers.memoize(baton::get);
        this.plans = plans;
        this.codecs = codecs;
        this.running = running;
        this.context = context;
    }

    /** Returns a method with its guards, or throws what is wrong with its annotations. */
    GuardedMethod create(BeanMethod method) {
        Baton client = baton.get();
        try {
            method.requireIntercepted();
            ReturnKind kind = ReturnKind.of(method);
            Guards.Builder guards =
                    Guards.builder(client, method.toString()).countIn(running).exceptions(explaining(method));
            method.annotation(RateLimited.class)
                    .ifPresent(
                            settings -> guards.limit(key(method, settings.key()), limiters(client, method, settings)));
            method.annotation(Locked.class)
                    .ifPresent(settings -> guards.lock(
                            key(method, settings.key()),
                            LeaseOptions.renewing(duration(settings.term())),
                            duration(settings.waitFor())));
            method.annotation(Idempotent.class)
                    .ifPresent(settings -> guards.idempotency(idempotency(method, settings, kind)));
            return new GuardedMethod(method, guards.build(), kind, context);
        } catch (RuntimeException e) {
            throw method.mistake(String.valueOf(e.getMessage()), e);
        }
    }

    private Function<String, RateLimiter> limiters(Baton client, BeanMethod method, RateLimited settings) {
        PlanLimiters limiters = PlanLimiters.parse(
                        client, name(method, settings.name()), texts(settings.limits()), text(settings.onOutage()))
                .withLocalDenials(text(settings.localDenials()))
                .withPrefetch(text(settings.prefetch()));
        String planName = text(settings.plans()).strip();
        if (planName.isEmpty()) {
            return key -> limiters.standard();
        }
        Instance<Plans<String>> named = plans.select(NamedLiteral.of(planName));
        checkArgument(named.isResolvable(), "there is no bean of type Plans<String> that is @Named(\"%s\")", planName);
        // It is created on first use, since it may use guarded beans.
        Supplier<Plans<String>> bean = Suppliers.memoize(named::get);
        return key -> limiters.forPlan(bean.get().limitsFor(key));
    }

    private Idempotency idempotency(BeanMethod method, Idempotent settings, ReturnKind kind) {
        long unnamedOverloads = BeanMethod.annotatedIn(method.owner(), BeanMethod.GUARDS).stream()
                .filter(other -> other.toString().equals(method.toString()))
                .flatMap(other -> other.annotation(Idempotent.class).stream())
                .filter(other -> other.name().isEmpty())
                .count();
        AnnotationRules.checkIdempotent(
                settings.name().isEmpty() && unnamedOverloads > 1, settings.checkRequest(), settings.ignoring());
        return new Idempotency(
                name(method, settings.name()),
                key(method, settings.key()),
                settings.checkRequest()
                        ? new RequestFingerprint(method, texts(settings.ignoring()))
                        : arguments -> null,
                resultCodec(kind.resultType(method)),
                duration(settings.window()),
                duration(settings.timeout()),
                AnnotationRules.joinsTransaction(method.propagation(), kind == ReturnKind.STAGE));
    }

    private PayloadCodec<Object> resultCodec(TypeToken<?> result) {
        try {
            return codecs.of(result.getType());
        } catch (IllegalArgumentException unreadable) {
            checkArgument(
                    !Types.isNamed(REST_RESPONSE, result.getRawType()),
                    "a %s cannot be stored for a repeat. Return its entity, or put @Idempotent on the method that makes that",
                    result.getRawType().getSimpleName());
            throw unreadable;
        }
    }

    private static GuardExceptions explaining(BeanMethod method) {
        return new GuardExceptions() {
            @Override
            public KeyReusedException keyReused(KeyReusedException cause) {
                return AnnotationRules.explain(cause, method.toString());
            }
        };
    }

    private static KeyFunction key(BeanMethod method, String attribute) {
        return new KeyTemplate(text(attribute), method.method(), method.owner());
    }

    private static String name(BeanMethod method, String attribute) {
        return attribute.isEmpty() ? method.toString() : text(attribute);
    }

    private static Duration duration(String attribute) {
        return Durations.parse(text(attribute));
    }

    private static List<String> texts(String[] attribute) {
        return Stream.of(attribute).map(GuardFactory::text).toList();
    }

    private static String text(String attribute) {
        return Placeholders.resolve(attribute);
    }
}
