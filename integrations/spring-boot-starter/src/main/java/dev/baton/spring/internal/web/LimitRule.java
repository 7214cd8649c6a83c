package dev.baton.spring.internal.web;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.guard.PlanLimiters;
import dev.baton.guard.Plans;
import dev.baton.guard.http.RequestSelector;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.spring.BatonProperties;
import dev.baton.spring.internal.PlanBeans;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * One rule of {@code baton.http}, as both kinds of server apply it.
 *
 * @param <R> the server's type for a request
 * @param header the header's name, if that is the subject
 * @param plans none where every tenant has the standard limits
 */
record LimitRule<R>(
        RequestSelector selector,
        PlanLimiters limiters,
        Subject subject,
        String header,
        Optional<TenantPlans<R>> plans) {
    enum Subject {
        ADDRESS,
        PRINCIPAL,
        HEADER
    }

    /** Finds a plan by the request, or by its key: the address, the user's name or the header's value. */
    interface TenantPlans<R> {
        List<Limit> limitsFor(R request, Optional<String> key);
    }

    static <R> List<LimitRule<R>> all(ConfigurableListableBeanFactory beans, Class<R> requestType) {
        List<LimitRule<R>> rules = new ArrayList<>();
        beans.getBean(BatonProperties.class).http().forEach((name, settings) -> {
            try {
                rules.add(of(name, settings, beans, requestType));
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException("baton.http." + name + " is wrong: " + e.getMessage(), e);
            }
        });
        return rules;
    }

    private static <R> LimitRule<R> of(
            String name, BatonProperties.Http settings, ConfigurableListableBeanFactory beans, Class<R> requestType) {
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
                PlanLimiters.parse(beans.getBean(Baton.class), name, List.of(settings.limits()), settings.onOutage())
                        .withLocalDenials(settings.localDenials())
                        .withPrefetch(settings.prefetch()),
                byHeader ? Subject.HEADER : Subject.valueOf(subject.toUpperCase(Locale.ROOT)),
                subject.substring(subject.indexOf(':') + 1).strip(),
                Optional.of(settings.plans().strip())
                        .filter(bean -> !bean.isEmpty())
                        .map(bean -> plans(beans, bean, requestType)));
    }

    private static <R> TenantPlans<R> plans(ConfigurableListableBeanFactory beans, String bean, Class<R> requestType) {
        if (PlanBeans.tenantType(beans, bean) == String.class) {
            Plans<String> byKey = PlanBeans.get(beans, bean, String.class);
            return (request, key) -> key.isPresent() ? byKey.limitsFor(key.get()) : List.of();
        }
        Plans<R> byRequest = PlanBeans.get(beans, bean, requestType);
        return (request, key) -> byRequest.limitsFor(request);
    }

    RateLimiter limiterFor(R request, Optional<String> key) {
        return plans.isPresent() ? limiters.forPlan(plans.get().limitsFor(request, key)) : limiters.standard();
    }
}
