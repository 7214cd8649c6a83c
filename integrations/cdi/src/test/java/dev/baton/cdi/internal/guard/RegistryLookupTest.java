package dev.baton.cdi.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Hashtable;
import java.util.Optional;
import javax.naming.Context;
import javax.naming.NamingException;
import org.apache.naming.ContextBindings;
import org.apache.naming.NamingContext;
import org.apache.naming.java.javaURLContextFactory;
import org.junit.jupiter.api.Test;

/** Tomcat's JNDI, like that of a Jakarta EE server, has {@code java:comp} only on the application's threads. */
class RegistryLookupTest {
    @Test
    @SuppressWarnings({"BanJNDI", "JdkObsolete"}) // the test binds the name itself
    void registryInJndiIsFoundOnTheServersThreadAndThenKeptForOthers() throws NamingException {
        TransactionSynchronizationRegistry registry = new TransactionSynchronizationRegistryImple();
        Context names = new NamingContext(new Hashtable<>(), "application");
        names.createSubcontext("comp").bind("TransactionSynchronizationRegistry", registry);
        RegistryLookup lookup = new RegistryLookup(Optional::empty);

        System.setProperty(Context.INITIAL_CONTEXT_FACTORY, javaURLContextFactory.class.getName());
        System.setProperty(Context.URL_PKG_PREFIXES, "org.apache.naming");
        ContextBindings.bindContext(this, names);
        try {
            assertThat(lookup.get()).isEmpty();
            ContextBindings.bindThread(this, null);
            assertThat(lookup.get()).containsSame(registry);
            ContextBindings.unbindThread(this, null);
            assertThat(lookup.get()).containsSame(registry);
        } finally {
            ContextBindings.unbindContext(this, null);
            System.clearProperty(Context.URL_PKG_PREFIXES);
            System.clearProperty(Context.INITIAL_CONTEXT_FACTORY);
        }
    }
}
