package dev.baton.spring.internal.web;

import static java.util.Objects.requireNonNullElse;

import dev.baton.guard.http.HttpSubjects;
import dev.baton.guard.http.LimitRule;
import dev.baton.guard.http.Refusal;
import dev.baton.guard.http.RefusalAnswers;
import dev.baton.servlet.RateLimitFilter;
import dev.baton.servlet.Subjects;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.web.filter.CompositeFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** The filters of {@code baton.http.*} and {@code baton.idempotency.*}, and the answers to refusals, on servlets. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class ServletConfiguration {
    private static final int DEFAULT_SECURITY_ORDER = -100;

    /** The filters that see every request, and those that need to know whose it is. */
    record Filters(List<Filter> beforeSecurity, List<Filter> afterAllOthers) {}

    ServletConfiguration() {}

    @Bean
    ServletAnswers batonAnswers(ListableBeanFactory beans, ObjectProvider<RefusalAnswers> answers) {
        return new ServletAnswers(beans, answers.getIfAvailable(() -> Refusal::problem));
    }

    @Bean
    Filters batonHttpFilters(ConfigurableListableBeanFactory beans, ServletAnswers answers) {
        Filters filters = new Filters(new ArrayList<>(), new ArrayList<>());
        for (LimitRule<HttpServletRequest> rule : LimitRules.all(beans, HttpServletRequest.class)) {
            RateLimitFilter filter = new RateLimitFilter(rule.limiters().standard(), subjectOf(rule))
                    .withLimiters(request -> rule.limiterFor(request, keyOf(rule, request)))
                    .onlyFor(request -> rule.selector().matches(request.getMethod(), pathOf(request)))
                    .withRefusals(answers);
            (rule.subject() == LimitRule.Subject.ADDRESS ? filters.beforeSecurity : filters.afterAllOthers).add(filter);
            if (rule.subject() == LimitRule.Subject.HEADER) {
                filters.beforeSecurity.add(filter.rejectionFilter());
            }
        }
        List<IdempotencyRule> keyed = IdempotencyRule.all(beans);
        if (!keyed.isEmpty()) {
            filters.afterAllOthers.add(new IdempotencyKeyFilter(keyed, answers));
        }
        return filters;
    }

    /** What Spring Security rejects, such as a wrong password, must be charged too. */
    @Bean
    FilterRegistrationBean<Filter> batonFiltersBeforeSecurity(Filters filters, Environment environment) {
        FilterRegistrationBean<Filter> registration = register(filters.beforeSecurity);
        registration.setOrder(
                environment.getProperty("spring.security.filter.order", Integer.class, DEFAULT_SECURITY_ORDER) - 1);
        return registration;
    }

    /** The other filters may find the principal or set the header. */
    @Bean
    FilterRegistrationBean<Filter> batonFiltersAfterAllOthers(Filters filters) {
        FilterRegistrationBean<Filter> registration = register(filters.afterAllOthers);
        registration.setMatchAfter(true);
        registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
        return registration;
    }

    /** Returns the path as the container matches it: decoded, normalised, and within the application. */
    static String pathOf(HttpServletRequest request) {
        String path = request.getServletPath() + requireNonNullElse(request.getPathInfo(), "");
        return path.isEmpty() ? "/" : path;
    }

    private static FilterRegistrationBean<Filter> register(List<Filter> filters) {
        CompositeFilter all = new CompositeFilter();
        all.setFilters(filters);
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(all);
        registration.setEnabled(!filters.isEmpty());
        return registration;
    }

    private static Function<HttpServletRequest, String> subjectOf(LimitRule<?> rule) {
        return switch (rule.subject()) {
            case ADDRESS -> Subjects.remoteAddress();
            case PRINCIPAL -> Subjects.principal();
            case HEADER -> Subjects.header(rule.header());
        };
    }

    private static Optional<String> keyOf(LimitRule<?> rule, HttpServletRequest request) {
        return switch (rule.subject()) {
            case ADDRESS -> Optional.of(HttpSubjects.normalise(request.getRemoteAddr()));
            case PRINCIPAL -> Optional.ofNullable(request.getUserPrincipal()).map(Principal::getName);
            case HEADER -> Optional.ofNullable(request.getHeader(rule.header())).filter(value -> !value.isEmpty());
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(HandlerExceptionResolver.class)
    static final class Controllers {
        /** It comes after the application's own exception handlers. */
        @Bean
        HandlerExceptionResolver batonRefusals(ServletAnswers answers) {
            return (request, response, handler, failure) -> {
                Optional<Refusal> refusal = response.isCommitted() ? Optional.empty() : Refusal.causedBy(failure);
                if (refusal.isEmpty()) {
                    return null;
                }
                try {
                    answers.write(refusal.get(), request, response);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return new ModelAndView();
            };
        }
    }
}
