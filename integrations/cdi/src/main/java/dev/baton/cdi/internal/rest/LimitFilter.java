package dev.baton.cdi.internal.rest;

import dev.baton.cdi.internal.Libraries;
import dev.baton.guard.CallStyle;
import dev.baton.guard.http.Refusal;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Applies the rules of {@code baton.http}. Jakarta REST does not say where a request comes from, or how to wait without
 * a thread, so each kind of server has a subclass.
 */
public abstract class LimitFilter implements ContainerRequestFilter, ContainerResponseFilter {
    private static final String PROPERTY = LimitedRequest.class.getName();
    private static final int BEFORE_OTHER_FILTERS = Priorities.AUTHENTICATION - 100;
    private static final int AFTER_OTHER_FILTERS = Priorities.USER + 1000;

    private final HttpLimits limits = HttpLimits.current();

    LimitFilter() {}

    /** On any other server, {@link HttpLimits} refuses the rules. */
    public static void register(FeatureContext context) {
        if (Libraries.QUARKUS_REST || Libraries.SERVLETS) {
            LimitFilter filter = Libraries.QUARKUS_REST ? new QuarkusLimitFilter() : new ServletLimitFilter();
            context.register(new EarlyFilter(filter), BEFORE_OTHER_FILTERS);
            context.register(filter, AFTER_OTHER_FILTERS);
            filter.limits.noteFilters();
        }
    }

    abstract LimitedRequest begin(ContainerRequestContext request, List<HttpLimits.Rule> rules);

    /** Holds the request back until the future is complete. If that has a response, the request goes no further. */
    abstract void await(ContainerRequestContext request, CompletableFuture<Optional<Response>> refusal);

    @Override
    public void filter(ContainerRequestContext request) {
        if (request.getProperty(PROPERTY) instanceof LimitedRequest limited) {
            admit(request, limited.checksAfterOtherFilters(request));
        }
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        if (request.getProperty(PROPERTY) instanceof LimitedRequest limited) {
            limited.headers().forEach(header -> response.getHeaders().add(header.getKey(), header.getValue()));
            // The caller's next request must find this one's charges settled.
            if (!limited.isSettled()) {
                await(
                        request,
                        limited.settle(charges -> charges.settle(response.getStatus()))
                                .thenApply(settled -> Optional.empty()));
            }
        }
    }

    private void filterEarly(ContainerRequestContext request) {
        if (!limits.rules().isEmpty()) {
            LimitedRequest limited = begin(request, limits.rules());
            request.setProperty(PROPERTY, limited);
            admit(request, limited.checksBeforeOtherFilters(request));
        }
    }

    private void admit(ContainerRequestContext request, List<LimitedRequest.Check> checks) {
        if (!checks.isEmpty()) {
            await(
                    request,
                    LimitedRequest.firstDenial(checks)
                            .thenApply(denial -> denial.map(Refusal::denied))
                            .exceptionally(LimitFilter::refusalForOutage)
                            .thenApply(refusal -> refusal.map(limits::answer).map(RefusalMapper::responseOf)));
        }
    }

    private static Optional<Refusal> refusalForOutage(Throwable failure) {
        return Optional.of(
                Refusal.causedBy(failure).orElseThrow(() -> new CompletionException(CallStyle.unwrap(failure))));
    }

    /** It also sees the requests that match no resource. */
    @PreMatching
    public static final class EarlyFilter implements ContainerRequestFilter {
        private final LimitFilter limits;

        EarlyFilter(LimitFilter limits) {
            this.limits = limits;
        }

        @Override
        public void filter(ContainerRequestContext request) {
            limits.filterEarly(request);
        }
    }
}
