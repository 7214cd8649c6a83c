package dev.baton.cdi.quarkus;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.ConfigurationException;
import dev.baton.cdi.CurrentLease;
import dev.baton.cdi.Idempotent;
import dev.baton.cdi.Locked;
import dev.baton.cdi.RateLimited;
import dev.baton.guard.Plans;
import dev.baton.limit.Limit;
import io.quarkus.security.identity.AuthenticationRequestContext;
import io.quarkus.security.identity.IdentityProvider;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.identity.request.UsernamePasswordAuthenticationRequest;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.smallrye.common.annotation.NonBlocking;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;

/** Endpoints that call guarded methods on the event loop. Each answers with a trail of where its code ran. */
@Path("guarded")
public class GuardedResource {
    private final AtomicInteger receipts = new AtomicInteger();

    @Inject
    Trail trail;

    @RequestScoped
    static class Trail {
        private String steps = "";

        String add(String step) {
            steps += step + (Context.isOnEventLoopThread() ? " on the loop. " : " on a worker. ");
            return steps.strip();
        }
    }

    /** It lets anyone in, and gives them their password as a role. */
    @ApplicationScoped
    static class Users implements IdentityProvider<UsernamePasswordAuthenticationRequest> {
        @Override
        public Class<UsernamePasswordAuthenticationRequest> getRequestType() {
            return UsernamePasswordAuthenticationRequest.class;
        }

        @Override
        public Uni<SecurityIdentity> authenticate(
                UsernamePasswordAuthenticationRequest request, AuthenticationRequestContext context) {
            return context.runBlocking(() -> QuarkusSecurityIdentity.builder()
                    .setPrincipal(request::getUsername)
                    .addRole(new String(request.getPassword().getPassword()))
                    .build());
        }
    }

    @Produces
    @Named
    Plans<String> trailPlans() {
        return key -> {
            trail.add("Plan");
            return List.of(Limit.parse("9/s"));
        };
    }

    @GET
    @Path("uni")
    public Uni<String> uni(@QueryParam("id") String id) {
        trail.add("Before");
        return lockedUni(id).map(unused -> trail.add("After"));
    }

    @Locked(key = "{id}", waitFor = "1m")
    Uni<String> lockedUni(String id) {
        return Uni.createFrom()
                .item(() -> trail.add("Holding " + CurrentLease.get().name()));
    }

    @GET
    @Path("stage")
    public CompletionStage<String> stage(@QueryParam("id") String id) {
        trail.add("Before");
        return lockedStage(id).thenApply(unused -> trail.add("After"));
    }

    @Locked(key = "{id}", waitFor = "1m")
    CompletionStage<String> lockedStage(String id) {
        return completedFuture(trail.add("Holding " + CurrentLease.get().name()));
    }

    @GET
    @Path("plain")
    @NonBlocking
    public String plain() {
        try {
            return lockedPlain();
        } catch (ConfigurationException refused) {
            return refused.getMessage();
        }
    }

    @Locked(key = "plain")
    String lockedPlain() {
        return "ran";
    }

    @GET
    @Path("planned")
    @RateLimited(limits = "1/s", plans = "trailPlans")
    public Uni<String> planned() {
        return Uni.createFrom().item(trail.add("Work"));
    }

    @GET
    @Path("receipt")
    @Idempotent(key = "{id}")
    public Uni<Integer> receipt(@QueryParam("id") String id, @HeaderParam("Trace") String trace) {
        return Uni.createFrom().item(receipts::incrementAndGet);
    }

    @GET
    @Path("refund")
    public String refund(@QueryParam("id") String id) {
        return securedRefund(id);
    }

    @RolesAllowed("clerk")
    @Idempotent(key = "{id}", shared = true)
    String securedRefund(String id) {
        return "refunded";
    }
}
