package dev.baton.cdi.internal.rest;

import static com.google.common.base.Preconditions.checkArgument;
import static jakarta.interceptor.Interceptor.Priority.LIBRARY_BEFORE;

import com.google.common.base.Suppliers;
import com.google.common.reflect.TypeToken;
import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.Registration;
import dev.baton.cdi.internal.DiscoveredSingleton;
import dev.baton.cdi.internal.Libraries;
import dev.baton.cdi.internal.RequestScope;
import dev.baton.cdi.internal.client.FailedStartExtension.StartFailed;
import dev.baton.cdi.internal.client.Settings;
import dev.baton.guard.Plans;
import dev.baton.guard.http.HeaderLimit;
import dev.baton.guard.http.HttpAnswer;
import dev.baton.guard.http.LimitRule;
import dev.baton.guard.http.LimitRule.TenantPlans;
import dev.baton.guard.http.Refusal;
import dev.baton.guard.http.RefusalAnswers;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.literal.NamedLiteral;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import java.lang.reflect.Type;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * The rules of {@code baton.http}, and the answers to refusals. It names no type of Jakarta REST, which may be absent. Quarkus
 * sets up its filters before the configuration is complete, so nothing is read until the application starts.
 */
@DiscoveredSingleton
final class HttpLimits {
    private static final String REQUEST_TYPE = "jakarta.ws.rs.container.ContainerRequestContext";

    /** A rule, with what it remembers of headers' values. */
    record Rule(LimitRule<Object> settings, HeaderLimit headerLimit) {}

    private final Instance<Plans<?>> plans;
    private final Provider<RequestScope> scope;
    private final Supplier<List<Rule>> rules;
    private final Supplier<RefusalAnswers> answers;
    private final List<Registration> migrations = new CopyOnWriteArrayList<>();

    private volatile boolean hasFilters;

    @Inject
    HttpLimits(
            Provider<Settings> settings,
            Provider<Baton> baton,
            Provider<RequestScope> scope,
            @Any Instance<Plans<?>> plans,
            Instance<RefusalAnswers> ownAnswers) {
        this.plans = plans;
        this.scope = scope;
        answers = Suppliers.memoize(() -> ownAnswers.isUnsatisfied() ? Refusal::problem : ownAnswers.get());
        rules = Suppliers.memoize(() -> settings.get().httpRules().entrySet().stream()
                .map(each -> LimitRule.of(baton.get(), each.getKey(), each.getValue(), this::plansNamed))
                .map(rule -> new Rule(rule, new HeaderLimit(rule.limiters().standard())))
                .toList());
    }

    static HttpLimits current() {
        return CDI.current().select(HttpLimits.class).get();
    }

    void noteFilters() {
        hasFilters = true;
    }

    List<Rule> rules() {
        return rules.get();
    }

    HttpAnswer answer(Refusal refusal) {
        return answers.get().answer(refusal);
    }

    void start(@Observes @Priority(LIBRARY_BEFORE) Startup event) {
        var unused = answers.get();
        if (!rules().isEmpty()) {
            requireServer();
        }
        // An application may have moved here from servlets, where the first release had its limits.
        rules().stream()
                .filter(rule -> rule.settings.subject() == LimitRule.Subject.HEADER)
                .forEach(rule -> migrations.add(rule.headerLimit.carryOverUsage()));
    }

    void stop(@Observes Shutdown event) {
        migrations.forEach(Registration::close);
    }

    void abandon(@Observes(notifyObserver = Reception.IF_EXISTS) StartFailed event) {
        migrations.forEach(Registration::close);
    }

    /** Only Quarkus is sure to have set up its filters by now. */
    private void requireServer() {
        if (Libraries.QUARKUS_REST && !hasFilters) {
            throw new ConfigurationException(
                    "baton.http would have no effect, since Quarkus REST has not set up Baton's"
                            + " filters. If your Application lists its classes, add dev.baton.cdi.BatonFeature to those");
        }
        if (!Libraries.QUARKUS_REST && !(Libraries.REST && Libraries.SERVLETS)) {
            throw new ConfigurationException(
                    "baton.http would have no effect: it needs Quarkus REST, or Jakarta REST on servlets");
        }
    }

    @SuppressWarnings("unchecked")
    private TenantPlans<Object> plansNamed(String name) {
        Instance<Plans<?>> named = plans.select(NamedLiteral.of(name));
        checkArgument(named.isResolvable(), "there is no Plans bean with @Named(\"%s\") for its plans", name);
        Instance.Handle<Plans<?>> bean = named.getHandle();
        RequestScope requests = scope.get();
        Plans<Object> inScope = tenant -> requests.run(() -> ((Plans<Object>) bean.get()).limitsFor(tenant));
        String tenant = tenantTypeOf(bean.getBean());
        if (tenant.equals(String.class.getName())) {
            return TenantPlans.byKey(inScope::limitsFor);
        }
        checkArgument(
                tenant.equals(REQUEST_TYPE),
                "the bean \"%s\" is neither a Plans<String> nor a Plans<ContainerRequestContext>",
                name);
        return TenantPlans.byRequest(inScope);
    }

    private static String tenantTypeOf(Bean<?> bean) {
        Type tenant = Plans.class.getTypeParameters()[0];
        return bean.getTypes().stream()
                .map(TypeToken::of)
                .filter(type -> type.isSubtypeOf(Plans.class))
                .map(type -> type.resolveType(tenant).getRawType().getName())
                .findFirst()
                .orElseThrow();
    }
}
