package dev.baton.cdi.internal.guard;

import dev.baton.cdi.internal.Libraries;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Optional;
import java.util.function.Supplier;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/**
 * Finds the container's registry of JTA transactions, as a bean or else in JNDI. Only a success is remembered, since a
 * Jakarta EE server shows its JNDI names to its own threads alone.
 */
final class RegistryLookup {
    private static final String JNDI_NAME = "java:comp/TransactionSynchronizationRegistry";

    private final Supplier<Optional<TransactionSynchronizationRegistry>> bean;
    private volatile Optional<TransactionSynchronizationRegistry> found = Optional.empty();

    RegistryLookup(Supplier<Optional<TransactionSynchronizationRegistry>> bean) {
        this.bean = bean;
    }

    /** Returns nothing if the application has no JTA. */
    Optional<TransactionSynchronizationRegistry> get() {
        if (found.isEmpty()) {
            bean.get().or(RegistryLookup::inJndi).ifPresent(registry -> found = Optional.of(registry));
        }
        return found;
    }

    @SuppressWarnings("BanJNDI") // the name is a constant of the specification
    private static Optional<TransactionSynchronizationRegistry> inJndi() {
        try {
            return Libraries.QUARKUS ? Optional.empty() : Optional.of(InitialContext.doLookup(JNDI_NAME));
        } catch (NamingException noTransactions) {
            return Optional.empty();
        }
    }
}
