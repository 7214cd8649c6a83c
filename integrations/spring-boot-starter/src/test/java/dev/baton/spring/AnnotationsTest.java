package dev.baton.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.embedded.EmbeddedServer;
import dev.baton.guard.Plans;
import dev.baton.lock.Lease;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import jakarta.annotation.PostConstruct;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.MethodBeforeAdvice;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Scope;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class AnnotationsTest {
    static class Orders {
        @Locked(key = "#id")
        Mono<String> reactive(String id, Mono<String> work) {
            return Mono.deferContextual(
                    context -> work.map(text -> text + context.get(Lease.class).name()));
        }
    }

    @Test
    void monoHasItsLeaseInItsContext() {
        Contexts.EMBEDDED
                .withBean(Orders.class)
                .run(context -> assertThat(context.getBean(Orders.class)
                                .reactive("m", Mono.just("lease "))
                                .block())
                        .isEqualTo("lease m"));
    }

    static class Handler {
        @Idempotent(key = "'job:' + #id")
        public String handle(String id, Supplier<String> work) {
            return work.get();
        }

        @Async
        @Locked(key = "'background'")
        public void background(CompletableFuture<Boolean> held) {
            held.completeAsync(CurrentLease.get()::isHeld, Runnable::run);
        }
    }

    static class Charge extends Handler {}

    static class Refund extends Handler {}

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    static class Handlers {
        final AtomicInteger checks = new AtomicInteger();

        @Bean
        Charge charge() {
            return new Charge();
        }

        /** Its advisor has the order of Spring Security's {@code @PreAuthorize}. */
        @Bean
        Refund refund() {
            var security = new DefaultPointcutAdvisor(
                    (MethodBeforeAdvice) (method, arguments, target) -> checks.incrementAndGet());
            security.setOrder(200);
            ProxyFactory proxy = new ProxyFactory(new Refund());
            proxy.addAdvisor(security);
            return (Refund) proxy.getProxy();
        }
    }

    @Test
    void aResultGoesOnlyToTheSameClassAndKeyAndThroughSecurity() {
        Contexts.EMBEDDED.withUserConfiguration(Handlers.class).run(context -> {
            Charge charge = context.getBean(Charge.class);
            Refund refund = context.getBean(Refund.class);
            AtomicInteger checks = context.getBean(Handlers.class).checks;
            checks.set(0);
            assertThat(List.of(
                            charge.handle("7", () -> "charged"),
                            refund.handle("7", () -> "refunded"),
                            refund.handle("7", () -> "again")))
                    .containsExactly("charged", "refunded", "refunded");
            assertThat(checks).hasValue(2);
            assertThatThrownBy(() -> charge.handle(null, () -> "anyone")).hasMessageContaining("part that is null");
        });
    }

    static class Keyed {
        @RateLimited(limits = "9/s", key = "${key}")
        void call(String id) {}
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"('a' + #id).toUpperCase()", "true ? 'a' + #id : 'b'", "{'a', #id}", "'a' + ('b' + #id).trim()"})
    void nullPartOfAKeyIsRefused(String key) {
        Contexts.EMBEDDED
                .withPropertyValues("key=" + key)
                .withBean(Keyed.class, Keyed::new)
                .run(context -> {
                    Keyed keyed = context.getBean(Keyed.class);
                    keyed.call("7");
                    assertThatThrownBy(() -> keyed.call(null)).hasMessageContaining("part that is null");
                });
    }

    static class KeyedByObject {
        @Locked(key = "'order:' + #order")
        void ship(Object order) {}
    }

    @Test
    void partOfAKeyThatNamesOnlyOneObjectIsRefused() {
        Contexts.EMBEDDED.withBean(KeyedByObject.class).run(context -> {
            KeyedByObject keyed = context.getBean(KeyedByObject.class);
            keyed.ship(7);
            keyed.ship(new int[] {7});
            assertThatThrownBy(() -> keyed.ship(new Keyed())).hasMessageContaining("has no toString()");
        });
    }

    public interface Charges {
        @Idempotent(key = "#id")
        String save(String id);
    }

    public interface Refunds {
        @Idempotent(key = "#id")
        String save(String id);
    }

    /** As with Spring Data's, its target does not implement the interface. */
    private static <T> T repository(Class<T> type) {
        ProxyFactory proxy = new ProxyFactory(new Object());
        proxy.setInterfaces(type);
        proxy.addAdvice((MethodInterceptor) call -> type.getSimpleName());
        return type.cast(proxy.getProxy());
    }

    @Test
    void repositoriesDoNotShareResults() {
        Contexts.EMBEDDED
                .withBean(Charges.class, () -> repository(Charges.class))
                .withBean(Refunds.class, () -> repository(Refunds.class))
                .run(context -> {
                    assertThat(context.getBean(Charges.class).save("7")).isEqualTo("Charges");
                    assertThat(context.getBean(Refunds.class).save("7")).isEqualTo("Refunds");
                });
    }

    @Test
    void resultIsStoredOnceAnOutageIsOver() {
        Outages.ownServer().withUserConfiguration(Handlers.class).run(context -> {
            Charge charge = context.getBean(Charge.class);
            EmbeddedServer server = Outages.serverOf(context);
            assertThat(charge.handle("7", () -> {
                        server.setFailing(true);
                        return "charged";
                    }))
                    .isEqualTo("charged");
            server.setFailing(false);
            await().ignoreException(StillRunningException.class)
                    .until(() -> charge.handle("7", () -> "again"), "charged"::equals);
        });
    }

    @Test
    void anAsyncMethodHoldsItsLockWhereItRuns() {
        Contexts.EMBEDDED.withUserConfiguration(Handlers.class).run(context -> {
            CompletableFuture<Boolean> held = new CompletableFuture<>();
            context.getBean(Charge.class).background(held);
            assertThat(held.get(20, SECONDS)).isTrue();
        });
    }

    static class Mailer {
        final CountDownLatch started = new CountDownLatch(1);

        @QueueListener("mail")
        void send(Delivery<Long> delivery) throws InterruptedException {
            started.countDown();
            Thread.sleep(delivery.payload());
        }
    }

    @Test
    void listenerFinishesItsMessageBeforeTheClientCloses() {
        try (Baton producer = Baton.connect("embedded:listener")) {
            WorkQueue<String> mail = producer.queue("mail", PayloadCodec.utf8());
            String id = mail.send("300");
            Contexts.BARE
                    .withPropertyValues("baton.uri=embedded:listener")
                    .withBean(Mailer.class, Mailer::new)
                    .run(context -> assertThat(
                                    context.getBean(Mailer.class).started.await(20, SECONDS))
                            .isTrue());
            assertThat(mail.find(id)).isEmpty();
        }
    }

    static class Hidden {
        @Locked(key = "'k'")
        final void bad() {}
    }

    static class Unparsed {
        @Locked(key = "'k' +")
        void bad() {}
    }

    static class Unquoted {
        @Locked(key = "orders")
        void bad() {}
    }

    static class Misnamed {
        @Locked(key = "#di")
        void bad(String id) {}
    }

    static class Endless {
        @Locked(key = "'k'")
        Stream<String> bad() {
            return Stream.empty();
        }
    }

    static class Unlimited {
        @RateLimited(limits = "1,000/s")
        void bad() {}
    }

    static class Unset {
        @RateLimited(limits = "${missing}")
        void bad() {}
    }

    static class Unstorable {
        @Idempotent(key = "'k'")
        Thread bad() {
            return Thread.currentThread();
        }
    }

    static class Overloaded {
        @Idempotent(key = "#id")
        void bad(String id) {}

        @Idempotent(key = "#id")
        void bad(int id) {}
    }

    static class Deaf {
        @QueueListener("mail")
        void bad() {}
    }

    static class Wrapped {
        @Locked(key = "'k'")
        Mono<List<Flux<String>>> bad() {
            return Mono.empty();
        }
    }

    static class Initializing {
        @PostConstruct
        @Locked(key = "'k'")
        void bad() {}
    }

    static class Detached {
        @Async
        @QueueListener("mail")
        void bad(String text) {}
    }

    @Scope("prototype")
    static class Transient {
        @QueueListener("mail")
        void bad(String text) {}
    }

    static class Planless {
        @RateLimited(limits = "1/s", plans = "gold")
        void bad() {}
    }

    static class IgnoringNothing {
        @Idempotent(key = "#id", ignoring = "di")
        void bad(String id) {}
    }

    static final class Final {
        @Locked(key = "'k'")
        void bad() {}
    }

    static class Early implements BeanPostProcessor, Ordered {
        @Locked(key = "'k'")
        void bad() {}

        @Override
        public int getOrder() {
            return 0;
        }
    }

    @Test
    void plansThatNothingUsesFailTheStart() {
        Contexts.EMBEDDED
                .withBean("gold", Plans.class, () -> tenant -> List.of())
                .run(context -> assertThat(context).getFailure().hasMessageContaining("plans of the bean \"gold\""));
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Hidden.class,
                Unparsed.class,
                Unquoted.class,
                Misnamed.class,
                Endless.class,
                Unlimited.class,
                Unset.class,
                Unstorable.class,
                Overloaded.class,
                Deaf.class,
                Wrapped.class,
                Initializing.class,
                Detached.class,
                Transient.class,
                Planless.class,
                IgnoringNothing.class,
                Final.class,
                Early.class,
                KotlinFinalBean.class
            })
    void mistakeFailsTheStartAndNamesTheMethod(Class<?> bean) {
        Contexts.EMBEDDED
                .withBean(bean)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("annotation on " + bean.getName() + ".bad cannot work"));
    }
}
