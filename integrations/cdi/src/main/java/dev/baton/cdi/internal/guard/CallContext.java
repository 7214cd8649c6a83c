package dev.baton.cdi.internal.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.cdi.internal.HttpRequests;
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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the container knows about the code on this thread: its request, its user and its transaction. */
@Dependent
class CallContext {
    /** Jakarta EE shows the lack of a user as no principal, as one without a name, or under such a name. */
    private static final Pattern NO_USER = Pattern.compile("(?i)anonymous|unauthenticated");

    final JtaTransactions transactions;

    private final BeanManager beans;
    private final HttpRequests requests;
    private final Instance<Principal> principal;
    private final Optional<Security> security;

    @Inject
    CallContext(
            BeanManager beans,
            JtaTransactions transactions,
            HttpRequests requests,
            Instance<Principal> principal,
            Instance<Security> security) {
        this.beans = beans;
        this.transactions = transactions;
        this.requests = requests;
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

    /** Returns the user or the visitor, as {@link CallerNames} puts it. Quarkus may have yet to check their credentials. */
    CompletableFuture<Optional<String>> user() {
        Optional<HttpRequests.Request> request = requests.ofThisThread();
        return signedInUser().thenApply(user -> user.or(() -> request.map(CallContext::callerOf)));
    }

    private static String callerOf(HttpRequests.Request request) {
        return request.user().map(user -> nameOf(user, null)).orElse(CallerNames.ANONYMOUS);
    }

    private CompletableFuture<Optional<String>> signedInUser() {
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
            return Optional.ofNullable(handle.get())
                    .filter(user -> user.getName() != null
                            && !NO_USER.matcher(user.getName()).matches())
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
        private final Instance<CurrentIdentityAssociation> identities;

        @Inject
        QuarkusSecurity(Instance<CurrentIdentityAssociation> identities) {
            this.identities = identities;
        }

        @Override
        public boolean isInUse() {
            return !identities.isUnsatisfied();
        }

        @Override
        public CompletableFuture<Optional<String>> user() {
            return identities
                    .get()
                    .getDeferredIdentity()
                    .subscribeAsCompletionStage()
                    .thenApply(identity -> identity.isAnonymous() ? Optional.empty() : Optional.of(nameOf(identity)));
        }

        private static String nameOf(SecurityIdentity identity) {
            return CallContext.nameOf(identity.getPrincipal(), identity.getAttribute("tenant-id"));
        }
    }
}
