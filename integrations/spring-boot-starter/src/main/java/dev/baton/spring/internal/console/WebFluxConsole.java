package dev.baton.spring.internal.console;

import com.google.common.net.HttpHeaders;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.spring.internal.Libraries;
import java.net.InetSocketAddress;
import java.security.Principal;
import java.util.Map;
import java.util.Optional;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.security.web.server.csrf.CsrfToken;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebHandler;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Serves the console on WebFlux. The console blocks, so it runs off the event loop. */
record WebFluxConsole(MountedConsole console) implements WebHandler {
    HandlerMapping mapping() {
        return new SimpleUrlHandlerMapping(Map.of(console.pattern(), this), ConsoleConfiguration.MAPPING_ORDER);
    }

    @Override
    public Mono<Void> handle(ServerWebExchange exchange) {
        Mono<Optional<Principal>> user =
                exchange.<Principal>getPrincipal().map(Optional::of).defaultIfEmpty(Optional.empty());
        return exchange.getFormData()
                .map(form -> read(exchange.getRequest()).form(form))
                .flatMap(request ->
                        Libraries.WEB_SECURITY ? Security.addCsrfToken(exchange, request) : Mono.just(request))
                .zipWith(user)
                .flatMap(both -> answer(both.getT1(), both.getT2()))
                .flatMap(answer -> write(answer, exchange.getResponse()));
    }

    /** Cancelling a task of the scheduler interrupts it. A browser that goes away must not break a change off halfway. */
    private Mono<ConsoleResponse> answer(ConsoleRequest.Builder request, Optional<Principal> user) {
        return Mono.fromFuture(
                Mono.fromCallable(() -> console.handle(request, user))
                        .subscribeOn(Schedulers.boundedElastic())
                        .toFuture(),
                /* suppressCancel= */ true);
    }

    private static ConsoleRequest.Builder read(ServerHttpRequest request) {
        ConsoleRequest.Builder read = ConsoleRequest.builder(
                        request.getMethod().name(),
                        request.getPath().pathWithinApplication().value())
                .query(request.getURI().getRawQuery())
                .secure("https".equals(request.getURI().getScheme()));
        request.getHeaders().forEach((name, values) -> values.forEach(value -> read.header(name, value)));
        // Where Spring has applied a proxy's headers, it has also taken them away. And HTTP/2 has no Host.
        Optional.ofNullable(request.getURI().getRawAuthority())
                .ifPresent(host -> read.header(HttpHeaders.X_FORWARDED_HOST, host));
        Optional.ofNullable(request.getRemoteAddress())
                .map(InetSocketAddress::getHostString)
                .ifPresent(read::remoteAddress);
        return read;
    }

    private static Mono<Void> write(ConsoleResponse answer, ServerHttpResponse response) {
        response.setStatusCode(HttpStatusCode.valueOf(answer.status()));
        answer.headers().forEach((name, value) -> {
            if (name.equalsIgnoreCase(HttpHeaders.SET_COOKIE)) {
                response.getHeaders().add(name, value);
            } else {
                response.getHeaders().set(name, value);
            }
        });
        return response.writeWith(
                Mono.fromSupplier(() -> response.bufferFactory().wrap(answer.body())));
    }

    private static final class Security {
        static Mono<ConsoleRequest.Builder> addCsrfToken(ServerWebExchange exchange, ConsoleRequest.Builder request) {
            return exchange.<Mono<CsrfToken>>getAttributeOrDefault(CsrfToken.class.getName(), Mono.empty())
                    .map(token -> request.applicationField(token.getParameterName(), token.getToken()))
                    .defaultIfEmpty(request);
        }
    }
}
