package dev.baton.spring.internal.web;

import dev.baton.Baton;
import dev.baton.guard.http.LimitRule;
import dev.baton.guard.http.LimitRule.TenantPlans;
import dev.baton.spring.BatonProperties;
import dev.baton.spring.internal.PlanBeans;
import java.util.List;
import java.util.function.Function;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Reads the rules of {@code baton.http}, for either kind of server. */
final class LimitRules {
    private LimitRules() {}

    static <R> List<LimitRule<R>> all(ConfigurableListableBeanFactory beans, Class<R> requestType) {
        Function<String, TenantPlans<R>> plans = bean -> PlanBeans.tenantType(beans, bean) == String.class
                ? TenantPlans.byKey(PlanBeans.get(beans, bean, String.class))
                : TenantPlans.byRequest(PlanBeans.get(beans, bean, requestType));
        return beans.getBean(BatonProperties.class).http().entrySet().stream()
                .map(rule -> LimitRule.of(beans.getBean(Baton.class), rule.getKey(), rule.getValue(), plans))
                .toList();
    }
}
