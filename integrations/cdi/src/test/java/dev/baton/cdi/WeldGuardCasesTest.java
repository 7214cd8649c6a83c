package dev.baton.cdi;

import static com.google.common.base.Preconditions.checkState;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.reflect.Reflection;
import dev.baton.Baton;
import dev.baton.cdi.cases.CdiCases;
import dev.baton.cdi.cases.CdiOrders;
import dev.baton.cdi.internal.HttpRequests;
import dev.baton.counter.KeyReusedException;
import dev.baton.guard.Plans;
import dev.baton.lock.Lease;
import dev.baton.tck.server.Deployment;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.narayana.NarayanaTransactionIntegration;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.context.SessionScoped;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import java.io.Serializable;
import java.security.Principal;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The guards' cases, on Weld with Narayana. */
class WeldGuardCasesTest extends CdiCases {
    private static final ThreadLocal<String> USER = new ThreadLocal<>();
    private static final ThreadLocal<Boolean> IN_SERVLET = ThreadLocal.withInitial(() -> false);
    private static final ThreadLocal<Principal> SERVLETS_USER = new ThreadLocal<>();

    private static Deployment redis;
    private static WeldContainer container;

    @ApplicationScoped
    static class WeldOrders extends CdiOrders {}

    /** The start fails if such a bean has an interceptor that cannot be serialized. */
    @SessionScoped
    static class Cart implements Serializable {
        private static final long serialVersionUID = 1L;

        @Locked(key = "cart")
        @Transactional
        void checkOut() {}
    }

    @RequestScoped
    static class Request {
        private String note = "";

        String append(String more) {
            note += more;
            return note;
        }
    }

    static class Beans {
        @Produces
        @Singleton
        Baton baton() {
            return Baton.connect(redis.uri());
        }

        @Produces
        @Singleton
        AgroalDataSource database(TransactionManager manager, TransactionSynchronizationRegistry registry)
                throws SQLException {
            return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                    .connectionPoolConfiguration(pool -> pool.maxSize(5)
                            .transactionIntegration(new NarayanaTransactionIntegration(manager, registry))
                            .connectionFactoryConfiguration(each -> each.jdbcUrl("jdbc:h2:mem:cases"))));
        }

        @Produces
        ObjectMapper mapper() {
            return new ObjectMapper();
        }

        @Produces
        @Named
        Plans<String> plans() {
            return PLANS;
        }

        /** It stands for the bean that a Jakarta EE server has. */
        @Produces
        Principal user() {
            return USER::get;
        }

        /** As a server's own, it fails outside a request. */
        @Produces
        HttpServletRequest request() {
            return Reflection.newProxy(HttpServletRequest.class, (proxy, method, arguments) -> {
                checkState(IN_SERVLET.get());
                return method.getName().equals("getMethod") ? "POST" : SERVLETS_USER.get();
            });
        }

        void close(@Disposes Baton baton) {
            baton.close();
        }

        void close(@Disposes AgroalDataSource database) {
            database.close();
        }
    }

    @BeforeAll
    static void start() {
        redis = Deployment.start(STANDALONE);
        container = GuardedContainers.start(Beans.class, WeldOrders.class, Cart.class, Request.class);
    }

    @AfterAll
    static void stop() {
        try {
            container.close();
        } finally {
            redis.close();
        }
    }

    @Override
    public <T> T as(String user, Supplier<T> call) {
        USER.set(user);
        try {
            return call.get();
        } finally {
            USER.remove();
        }
    }

    @Test
    void servletsVisitorDoesNotGetTheResultOfWorkWithNoUser() {
        Supplier<String> call = () -> as("ANONYMOUS", () -> orders().once(id, this::nextRun));
        assertThat(call.get()).isEqualTo("run 1");
        IN_SERVLET.set(true);
        try {
            assertThatThrownBy(call::get).isInstanceOf(KeyReusedException.class);
        } finally {
            IN_SERVLET.remove();
        }
    }

    @Test
    void servletsUsersHaveTheirOwnResultsWhereJakartaRestKnowsNone() {
        container.select(HttpRequests.class).get().add(SERVLETS_USER::get, () -> null);
        IN_SERVLET.set(true);
        try {
            SERVLETS_USER.set(() -> "ann");
            assertThat(orders().once(id, this::nextRun)).isEqualTo("run 1");
            SERVLETS_USER.set(() -> "bob");
            assertThat(orders().once(id, this::nextRun)).isEqualTo("run 2");
        } finally {
            SERVLETS_USER.remove();
            IN_SERVLET.remove();
        }
    }

    @Test
    void uniKeepsItsThreadsRequestAfterAWait() {
        Lease other = lock().acquire();
        CompletableFuture<String> note = CompletableFuture.supplyAsync(
                () -> {
                    RequestContextController scope = bean(RequestContextController.class);
                    Request request = bean(Request.class);
                    scope.activate();
                    try {
                        request.append("before");
                        return orders().lockedReactive(
                                        id, () -> Uni.createFrom().item(request.append(", inside")))
                                .map(unused -> request.append(", after"))
                                .await()
                                .indefinitely();
                    } finally {
                        scope.deactivate();
                    }
                },
                NEW_THREAD);
        waitUntil(() -> lock().inspect().waiters() > 0);
        other.close();

        assertThat(note.join()).isEqualTo("before, inside, after");
    }
}
