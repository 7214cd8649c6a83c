package dev.baton.spring.internal.web;

import dev.baton.Registration;
import dev.baton.guard.CallStyle;
import dev.baton.guard.http.HeaderLimit;
import dev.baton.guard.http.HttpSubjects;
import dev.baton.guard.http.LimitRule;
import dev.baton.guard.http.RateLimitFields;
import dev.baton.guard.http.Refusal;
import dev.baton.guard.http.RequestSelector;
import dev.baton.limit.Decision;
import dev.baton.spring.internal.Callers;
import java.net.InetSocketAddress;
import java.security.Principal;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** One rule of {@code baton.http} on WebFlux. No thread waits for its decisions. */
final class WebFluxLimit implements AutoCloseable {
    private final LimitRule<ServerWebExchange> rule;
    private final WebFluxAnswers answers;
    private final HeaderLimit headerLimit;
    private final Registration migration;
    private final String chargesAttribute = WebFluxLimit.class.getName() + "." + UUID.randomUUID();

    WebFluxLimit(LimitRule<ServerWebExchange> rule, WebFluxAnswers answers) {
        this.rule = rule;
        this.answers = answers;
        headerLimit = new HeaderLimit(rule.limiters().standard());
        // An application may have moved here from servlets, where the first release had its limits.
        migration = rule.subject() == LimitRule.Subject.HEADER ? headerLimit.carryOverUsage() : () -> {};
    }

    Mono<Void> beforeSecurity(ServerWebExchange exchange, WebFilterChain chain) {
        if (!appliesTo(exchange)) {
            return chain.filter(exchange);
        }
        String address = addressOf(exchange);
        return switch (rule.subject()) {
            case ADDRESS -> charge(exchange, chain, Optional.of(HttpSubjects.normalise(address)));
            case PRINCIPAL -> chain.filter(exchange);
            case HEADER -> watchHeader(exchange, chain);
        };
    }

    Mono<Void> afterAllOthers(ServerWebExchange exchange, WebFilterChain chain) {
        if (!appliesTo(exchange)) {
            return chain.filter(exchange);
        }
        return switch (rule.subject()) {
            case ADDRESS -> chain.filter(exchange);
            case PRINCIPAL ->
                exchange.getPrincipal()
                        .filter(principal -> !Callers.isAnonymous(principal))
                        .map(Principal::getName)
                        .singleOptional()
                        .flatMap(name -> charge(exchange, chain, name));
            // A filter of the application's may have set the header since.
            case HEADER -> watchHeader(exchange, watched -> charge(watched, chain, headerOf(watched)));
        };
    }

    @Override
    public void close() {
        migration.close();
    }

    private boolean appliesTo(ServerWebExchange exchange) {
        ServerHttpRequest request = exchange.getRequest();
        String method = request.getMethod().name();
        return !RequestSelector.isPreflight(method, request.getHeaders()::getFirst)
                && rule.selector().matches(method, WebFluxConfiguration.pathOf(exchange));
    }

    /** Charges what the application rejects to the address. It acts once for a request. */
    private Mono<Void> watchHeader(ServerWebExchange exchange, WebFilterChain chain) {
        Optional<String> value = headerOf(exchange);
        if (value.isEmpty() || exchange.getAttribute(chargesAttribute) != null) {
            return chain.filter(exchange);
        }
        HeaderLimit.Charges charges = headerLimit.begin(value.get(), addressOf(exchange), CallStyle.ASYNCHRONOUS);
        return ifAllowed(exchange, Mono.fromFuture(charges::askAddress, true), decision -> {
            exchange.getAttributes().put(chargesAttribute, charges);
            AtomicBoolean settled = new AtomicBoolean();
            ServerHttpResponse response = exchange.getResponse();
            response.beforeCommit(() -> settled.getAndSet(true)
                    ? Mono.empty()
                    : Mono.fromFuture(charges.settle(WebFluxRecording.statusOf(response)), true)
                            .then());
            return chain.filter(exchange).doOnCancel(() -> {
                if (!settled.getAndSet(true)) {
                    var unused = charges.settleWithoutStatus();
                }
            });
        });
    }

    private Mono<Void> charge(ServerWebExchange exchange, WebFilterChain chain, Optional<String> key) {
        String subject = rule.subjectOf(key, addressOf(exchange));
        HeaderLimit.Charges charges = exchange.getAttribute(chargesAttribute);
        // Finding a tenant's plan may take a query.
        Mono<Decision> asked = Mono.fromSupplier(() -> rule.limiterFor(exchange, key))
                .subscribeOn(rule.plans().isPresent() ? Schedulers.boundedElastic() : Schedulers.immediate())
                .flatMap(limiter -> Mono.fromFuture(
                        charges == null ? limiter.async().tryAcquire(subject) : charges.charge(limiter, subject),
                        true));
        return ifAllowed(exchange, asked, decision -> {
            RateLimitFields.of(decision)
                    .forEach(header -> exchange.getResponse().getHeaders().add(header.getKey(), header.getValue()));
            return chain.filter(exchange);
        });
    }

    /** An outage is left to the exception handler, which answers 503. */
    private Mono<Void> ifAllowed(
            ServerWebExchange exchange, Mono<Decision> asked, Function<Decision, Mono<Void>> next) {
        return asked.flatMap(decision ->
                decision.allowed() ? next.apply(decision) : answers.refuse(exchange, Refusal.denied(decision)));
    }

    private Optional<String> headerOf(ServerWebExchange exchange) {
        return Optional.ofNullable(exchange.getRequest().getHeaders().getFirst(rule.header()))
                .filter(value -> !value.isEmpty());
    }

    /** A forwarded address is not resolved, and a connection on a Unix socket has none. */
    private static String addressOf(ServerWebExchange exchange) {
        InetSocketAddress peer = exchange.getRequest().getRemoteAddress();
        if (peer == null) {
            return "unknown";
        }
        return peer.isUnresolved() ? peer.getHostString() : peer.getAddress().getHostAddress();
    }
}
