package dev.baton.cdi.internal.rest;

import static java.util.Objects.requireNonNull;

import dev.baton.guard.CallStyle;
import jakarta.enterprise.inject.Vetoed;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The filter on servlets, where a request has a thread that may wait. Quarkus would make it a bean for its field. */
@Vetoed
public final class ServletLimitFilter extends LimitFilter {
    /** The server sets a proxy for the request of the present thread. */
    @Context
    @Nullable
    HttpServletRequest servletRequest;

    ServletLimitFilter() {}

    @Override
    LimitedRequest begin(ContainerRequestContext request, List<HttpLimits.Rule> rules) {
        String address = requireNonNull(servletRequest, "baton.http needs Jakarta REST to run on servlets")
                .getRemoteAddr();
        return new LimitedRequest(rules, address, CallStyle.BLOCKING, Runnable::run);
    }

    @Override
    void await(ContainerRequestContext request, CompletableFuture<Optional<Response>> refusal) {
        CallStyle.join(refusal).ifPresent(request::abortWith);
    }
}
