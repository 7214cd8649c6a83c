package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.MethodBeforeAdvice;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** A stored result must not get past Spring Security, however the other advice is ordered. */
class SecurityTest {
    private static final ApplicationContextRunner SECURED = Contexts.EMBEDDED
            .withBean(Payroll.class, Payroll::new)
            .withBean(
                    PlatformTransactionManager.class,
                    () -> new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));

    static class Payroll {
        @PreAuthorize("hasAuthority('clerk')")
        @Transactional
        @Idempotent(key = "#id")
        public String pay(String id) {
            return UUID.randomUUID().toString();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableMethodSecurity
    @EnableTransactionManagement
    static class Usual {}

    @Configuration(proxyBeanMethods = false)
    @EnableMethodSecurity
    @EnableTransactionManagement(order = 0)
    static class TransactionFirst {}

    /** It goes in front with no order of its own, as {@code @Retryable} does. */
    static class Unordered implements BeanPostProcessor, Ordered {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            if (bean instanceof Payroll && bean instanceof Advised proxy) {
                proxy.addAdvisor(0, new DefaultPointcutAdvisor((MethodBeforeAdvice) (method, arguments, target) -> {}));
            }
            return bean;
        }

        @Override
        public int getOrder() {
            return 0;
        }
    }

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
    }

    private static void signIn(String authority) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("user", "", authority));
    }

    @Test
    void repeatIsAuthorizedBehindAdviceWithNoOrder() {
        SECURED.withUserConfiguration(Usual.class, Unordered.class).run(context -> {
            Payroll payroll = context.getBean(Payroll.class);
            signIn("clerk");
            String first = payroll.pay("7");
            assertThat(payroll.pay("7")).isEqualTo(first);
            signIn("guest");
            assertThatThrownBy(() -> payroll.pay("7")).isInstanceOf(AccessDeniedException.class);
        });
    }

    @Test
    void startFailsIfARepeatCannotBeAuthorized() {
        SECURED.withUserConfiguration(TransactionFirst.class)
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("Payroll.pay cannot work: a repeat"));
    }
}
