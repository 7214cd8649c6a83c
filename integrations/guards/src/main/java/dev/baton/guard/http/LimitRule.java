package dev.baton.guard.http;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.guard.PlanLimiters;
import dev.baton.guard.Plans;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * One rule of {@code baton.http}, as every kind of server applies it. A request's <i>key</i> is its address, its user's
 * name or its header's value, as the subject says.
 *
 * @param <R> the server's type for a request
 * @param selector the requests that it is for
 * @param limiters its limiter's handles
 * @param subject whose request it is
 * @param header the header's name, if that is the subject
 * @param plans none where every tenant has the standard limits
 */
public record LimitRule<R>(
        RequestSelector selector,
        PlanLimiters limiters,
        Subject subject,
        String header,
        Optional<TenantPlans<R>> plans) {
    /** Whose request it is. */
    public enum Subject {
        ADDRESS,
        PRINCIPAL,
        HEADER
    }

    /** A rule's settings as they are written. A text that is not set is empty. */
    public interface Settings {
        List<String> paths();

        List<String> excludePaths();

        List<String> methods();

        String limits();

        String plans();

        String subject();

        String onOutage();

        String localDenials();

        String prefetch();
    }

    /** Finds a plan by the request, or by its key. */
    public interface TenantPlans<R> {
        /** Returns the tenant's limits, or none for the standard ones. */
        List<Limit> limitsFor(R request, Optional<String> key);

        /** A request with no key has the standard limits. */
        static <R> TenantPlans<R> byKey(Plans<String> plans) {
            return (request, key) -> key.isPresent() ? plans.limitsFor(key.get()) : List.of();
        }

        /** The plans are given the whole request. */
        static <R> TenantPlans<R> byRequest(Plans<R> plans) {
            return (request, key) -> plans.limitsFor(request);
        }
    }

    /**
     * Reads a rule.
     *
     * @param plansNamed finds the bean that the setting {@code plans} names
     * @throws ConfigurationException that names the rule, and says what is wrong with it
     */
    public static <R> LimitRule<R> of(
            Baton baton, String name, Settings settings, Function<String, TenantPlans<R>> plansNamed) {
        try {
            String subject = settings.subject().strip();
            boolean byHeader = subject.matches("(?i)header *: *[\\w-]+");
            checkArgument(
                    byHeader || subject.matches("(?i)address|principal"),
                    "the subject \"%s\" is none of address, principal and header:NAME",
                    subject);
            checkArgument(
                    !settings.limits().isBlank(), "it has no limits. With plans, they are for tenants that have none");
            return new LimitRule<>(
                    new RequestSelector(settings.paths(), settings.excludePaths(), settings.methods()),
                    PlanLimiters.parse(baton, name, List.of(settings.limits()), settings.onOutage())
                            .withLocalDenials(settings.localDenials())
                            .withPrefetch(settings.prefetch()),
                    byHeader ? Subject.HEADER : Subject.valueOf(subject.toUpperCase(Locale.ROOT)),
                    subject.substring(subject.indexOf(':') + 1).strip(),
                    Optional.of(settings.plans().strip())
                            .filter(bean -> !bean.isEmpty())
                            .map(plansNamed));
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException("baton.http." + name + " is wrong: " + e.getMessage(), e);
        }
    }

    /** Returns the limiter of the request's plan. Finding that may block. */
    public RateLimiter limiterFor(R request, Optional<String> key) {
        return plans.isPresent() ? limiters.forPlan(plans.get().limitsFor(request, key)) : limiters.standard();
    }

    /** Returns the limiter's subject. A request with no key is its address's. */
    public String subjectOf(Optional<String> key, String address) {
        if (key.isEmpty() || subject == Subject.ADDRESS) {
            return HttpSubjects.address(address);
        }
        return subject == Subject.HEADER ? HttpSubjects.header(key.get()) : HttpSubjects.user(key.get());
    }
}
