package dev.baton.cdi.internal.rest;

import dev.baton.cdi.internal.HttpRequests;
import dev.baton.cdi.internal.Libraries;
import jakarta.enterprise.inject.Vetoed;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.SecurityContext;
import org.jboss.resteasy.reactive.server.core.CurrentRequestManager;

/**
 * Shows Jakarta REST's requests to {@link HttpRequests}, with the user whom the server or a filter has signed in. It is a
 * filter only so that the server gives it proxies for those of the present thread. Quarkus would make it a bean for them.
 */
@Vetoed
@SuppressWarnings("NullAway.Init") // the server sets the fields
public final class RestRequests implements ContainerRequestFilter {
    @Context
    Request request;

    @Context
    SecurityContext security;

    RestRequests() {}

    public static void register(FeatureContext context) {
        HttpRequests requests = CDI.current().select(HttpRequests.class).get();
        if (Libraries.QUARKUS_REST) {
            OfQuarkus.addTo(requests);
        } else {
            RestRequests proxies = new RestRequests();
            context.register(proxies);
            requests.add(() -> proxies.request.getMethod(), () -> proxies.security.getUserPrincipal());
        }
    }

    @Override
    public void filter(ContainerRequestContext unused) {}

    /** It is loaded only where Quarkus REST is. */
    private static final class OfQuarkus {
        static void addTo(HttpRequests requests) {
            requests.add(
                    CurrentRequestManager::get,
                    () -> CurrentRequestManager.get().getSecurityContext().getUserPrincipal());
        }
    }
}
