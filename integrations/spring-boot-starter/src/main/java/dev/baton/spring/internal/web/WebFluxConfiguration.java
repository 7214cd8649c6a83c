package dev.baton.spring.internal.web;

import dev.baton.guard.http.Refusal;
import dev.baton.guard.http.RefusalAnswers;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.PathContainer;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import org.springframework.web.server.WebFilter;

/** The filters of {@code baton.http.*} and {@code baton.idempotency.*}, and the answers to refusals, on WebFlux. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
@Lazy(false)
public final class WebFluxConfiguration {
    /** Just ahead of Spring Security's filters, whose order is -100. */
    private static final int BEFORE_SECURITY = -101;

    /** Just ahead of Boot's error page, whose order is -1. */
    private static final int BEFORE_ERROR_PAGE = -2;

    record Limits(List<WebFluxLimit> all) implements AutoCloseable {
        @Override
        public void close() {
            all.forEach(WebFluxLimit::close);
        }
    }

    WebFluxConfiguration() {}

    @Bean
    WebFluxAnswers batonAnswers(ListableBeanFactory beans, ObjectProvider<RefusalAnswers> answers) {
        return new WebFluxAnswers(beans, answers.getIfAvailable(() -> Refusal::problem));
    }

    @Bean
    Limits batonHttpLimits(ConfigurableListableBeanFactory beans, WebFluxAnswers answers) {
        return new Limits(LimitRules.all(beans, ServerWebExchange.class).stream()
                .map(rule -> new WebFluxLimit(rule, answers))
                .toList());
    }

    /** What Spring Security rejects, such as a wrong password, must be charged too. */
    @Bean
    @Order(BEFORE_SECURITY)
    WebFilter batonFiltersBeforeSecurity(Limits limits) {
        return inTurn(limits.all.stream().<WebFilter>map(limit -> limit::beforeSecurity));
    }

    /** The other filters may find the principal or set the header. */
    @Bean
    @Order(Ordered.LOWEST_PRECEDENCE)
    WebFilter batonFiltersAfterAllOthers(Limits limits, BeanFactory beans, WebFluxAnswers answers) {
        return inTurn(Stream.concat(
                limits.all.stream().<WebFilter>map(limit -> limit::afterAllOthers),
                Stream.of(new IdempotencyKeyWebFilter(IdempotencyRule.all(beans), answers))));
    }

    /** It comes after the application's own {@code @ExceptionHandler}s. */
    @Bean
    @Order(BEFORE_ERROR_PAGE)
    WebExceptionHandler batonRefusals(WebFluxAnswers answers) {
        return answers::refuseOrRethrow;
    }

    /** Returns the path as WebFlux matches it: decoded, without matrix variables, and within the application. */
    static String pathOf(ServerWebExchange exchange) {
        String path = exchange.getRequest().getPath().pathWithinApplication().elements().stream()
                .map(element -> element instanceof PathContainer.PathSegment segment ? segment.valueToMatch() : "/")
                .collect(Collectors.joining());
        return path.isEmpty() ? "/" : path;
    }

    private static WebFilter inTurn(Stream<WebFilter> filters) {
        return filters.reduce(
                (exchange, chain) -> chain.filter(exchange),
                (first, second) -> (exchange, chain) -> first.filter(exchange, passed -> second.filter(passed, chain)));
    }
}
