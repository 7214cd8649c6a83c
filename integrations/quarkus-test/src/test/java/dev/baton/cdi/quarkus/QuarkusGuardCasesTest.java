package dev.baton.cdi.quarkus;

import dev.baton.cdi.cases.CdiCases;
import io.quarkus.security.identity.CurrentIdentityAssociation;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.function.Supplier;

/** The guards' cases, on Quarkus. */
@QuarkusTest
class QuarkusGuardCasesTest extends CdiCases {
    @Inject
    CurrentIdentityAssociation identities;

    @Override
    public <T> T as(String user, Supplier<T> call) {
        SecurityIdentity before = identities.getIdentity();
        identities.setIdentity(
                QuarkusSecurityIdentity.builder().setPrincipal(() -> user).build());
        try {
            return call.get();
        } finally {
            identities.setIdentity(before);
        }
    }
}
