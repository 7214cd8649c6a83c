package dev.baton.cdi.internal.rest;

import dev.baton.guard.CallStyle;
import dev.baton.guard.http.HeaderLimit;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;

/** The filter on Quarkus REST. It suspends the request, so the event loop never waits for the server. */
public final class QuarkusLimitFilter extends LimitFilter {
    QuarkusLimitFilter() {}

    @Override
    LimitedRequest begin(ContainerRequestContext request, List<HttpLimits.Rule> rules) {
        var exchange = (ResteasyReactiveRequestContext)
                ((ResteasyReactiveContainerRequestContext) request).getServerRequestContext();
        LimitedRequest limited = new LimitedRequest(
                rules,
                addressOf(exchange.unwrap(HttpServerRequest.class).remoteAddress()),
                CallStyle.ASYNCHRONOUS,
                Infrastructure.getDefaultWorkerPool());
        // An exception that nothing maps passes the response filters by.
        exchange.registerCompletionCallback(failure -> limited.settle(HeaderLimit.Charges::settleWithoutStatus));
        return limited;
    }

    @Override
    void await(ContainerRequestContext request, CompletableFuture<Optional<Response>> refusal) {
        var suspended = (ResteasyReactiveContainerRequestContext) request;
        suspended.suspend();
        refusal.whenComplete((response, failure) -> {
            if (failure != null) {
                suspended.resume(CallStyle.unwrap(failure));
            } else {
                response.ifPresentOrElse(suspended::abortWith, suspended::resume);
            }
        });
    }

    /** A forwarded address may be a name, and a connection on a Unix socket has none. */
    private static String addressOf(SocketAddress peer) {
        return Optional.ofNullable(peer)
                .map(known -> known.hostAddress() == null ? known.host() : known.hostAddress())
                .orElse("unknown");
    }
}
