package dev.baton.cdi.internal.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.cdi.internal.Libraries;
import dev.baton.guard.CallerNames;
import dev.baton.guard.method.Types;
import io.quarkus.security.identity.CurrentIdentityAssociation;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.enterprise.context.ContextNotActiveException;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import java.security.Principal;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the container knows about the code on this thread: its request, its user and its transaction. */
@Dependent
class CallContext {
    final JtaTransactions transactions;

    private final BeanManager beans;
    private final Instance<Principal> principal;
    private final Optional<Security> security;

    @Inject
    CallContext(
            BeanManager beans,
            JtaTransactions transactions,
            Instance<Principal> principal,
            Instance<Security> security) {
        this.beans = beans;
        this.transactions = transactions;
        this.principal = principal;
        this.security = security.stream().filter(Security::isInUse).findFirst();
    }

    boolean isInRequest() {
        try {
            return beans.getContext(RequestScoped.class).isActive();
        } catch (ContextNotActiveException e) {
            return false;
        }
    }

    /** Returns the signed-in user, as {@link CallerNames} puts it. Quarkus may have yet to check their credentials. */
    CompletableFuture<Optional<String>> user() {
        try {
            return security.isPresent() ? security.get().user() : completedFuture(containersUser());
        } catch (ContextNotActiveException outsideAnyRequest) {
            return completedFuture(Optional.empty());
        }
    }

    private Optional<String> containersUser() {
        if (principal.isUnsatisfied()) {
            return Optional.empty();
        }
        try (Instance.Handle<Principal> handle = principal.getHandle()) {
            // Jakarta EE shows a visitor as no principal, as one without a name, or under a name such as "anonymous".
            return Optional.ofNullable(handle.get())
                    .filter(user -> user.getName() != null)
                    .map(user -> nameOf(user, null));
        }
    }

    /** A token's user is its subject, within its issuer. Its name may be one that the user can change. */
    private static String nameOf(Principal user, @Nullable Object tenant) {
        Object issuer = Types.property(user, "getIssuer");
        return issuer != null && Types.property(user, "getSubject") instanceof String subject
                ? CallerNames.of(issuer.toString(), () -> subject)
                : CallerNames.of(Objects.toString(issuer == null ? tenant : issuer, ""), user);
    }

    /** A framework's own knowledge of its users, which goes before the container's principal. */
    interface Security {
        boolean isInUse();

        CompletableFuture<Optional<String>> user();
    }

    /** It is a bean only on Quarkus. */
    static final class QuarkusSecurity implements Security {
        private static final String CURRENT_REQUEST = "io.quarkus.vertx.http.runtime.CurrentVertxRequest";

        private final Instance<CurrentIdentityAssociation> identities;

        /** The proxy of Quarkus's bean that has the HTTP request, if the application serves any. */
        private final Optional<Object> requests;

        @Inject
        QuarkusSecurity(Instance<CurrentIdentityAssociation> identities, BeanManager beans) {
            this.identities = identities;
            requests = Libraries.find(CURRENT_REQUEST)
                    .flatMap(
                            type -> beans.createInstance().select(type).stream().findFirst());
        }

        @Override
        public boolean isInUse() {
            return !identities.isUnsatisfied();
        }

        @Override
        public CompletableFuture<Optional<String>> user() {
            // A listener or a scheduled job has an anonymous identity too, but no HTTP request.
            Optional<String> visitor =
                    requests.map(bean -> Types.property(bean, "getCurrent")).map(request -> CallerNames.ANONYMOUS);
            return identities
                    .get()
                    .getDeferredIdentity()
                    .subscribeAsCompletionStage()
                    .thenApply(identity -> identity.isAnonymous() ? visitor : Optional.of(nameOf(identity)));
        }

        private static String nameOf(SecurityIdentity identity) {
            return CallContext.nameOf(identity.getPrincipal(), identity.getAttribute("tenant-id"));
        }
    }
}
