package dev.baton.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.security.core.authority.AuthorityUtils.createAuthorityList;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.oauth2.client.authentication.OAuth2AuthenticationToken;
import org.springframework.security.oauth2.core.DefaultOAuth2AuthenticatedPrincipal;
import org.springframework.security.oauth2.core.OAuth2AccessToken;
import org.springframework.security.oauth2.core.user.DefaultOAuth2User;
import org.springframework.security.oauth2.server.resource.authentication.BearerTokenAuthentication;
import org.springframework.security.web.server.WebFilterChainProxy;
import org.springframework.stereotype.Controller;
import reactor.core.publisher.Mono;

/** Nobody gets another's {@link Idempotent} result. */
class CallersTest {
    private static final ApplicationContextRunner SECURED_WEBFLUX = Contexts.EMBEDDED
            .withUserConfiguration(Settings.class)
            .withBean(WebFilterChainProxy.class, WebFilterChainProxy::new)
            .withBean(Till.class, Till::new);

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    static class Settings {}

    /** Each run of a method gives the next receipt's number. */
    static class Till {
        private final AtomicInteger receipts = new AtomicInteger();

        @Idempotent(key = "#key")
        public int pay(String key, Runnable meanwhile) {
            int receipt = receipts.incrementAndGet();
            meanwhile.run();
            return receipt;
        }

        @Idempotent(key = "#key")
        public CompletableFuture<Integer> future(String key) {
            return completedFuture(receipts.incrementAndGet());
        }

        @Async
        @Idempotent(key = "#key")
        public CompletableFuture<Integer> async(String key) {
            return completedFuture(receipts.incrementAndGet());
        }

        /** The lock moves the rest of the call to another thread. */
        @Locked(key = "'till'")
        @Idempotent(key = "#key")
        public Mono<Integer> mono(String key) {
            return Mono.fromSupplier(receipts::incrementAndGet);
        }

        @Idempotent(key = "#order", shared = true)
        public int refund(String order) {
            return receipts.incrementAndGet();
        }
    }

    enum Kind {
        ASYNC,
        MONO_OF_A_SUBSCRIBERS_USER;

        Integer pay(Till till, String user) {
            return switch (this) {
                case ASYNC -> Users.as(user, () -> till.async("1")).join();
                case MONO_OF_A_SUBSCRIBERS_USER ->
                    Users.as("someone else", () -> till.mono("1"))
                            .contextWrite(ReactiveSecurityContextHolder.withAuthentication(Users.signedIn(user)))
                            .block();
            };
        }
    }

    private static void with(Consumer<Till> test) {
        Contexts.EMBEDDED
                .withUserConfiguration(Settings.class)
                .withBean(Till.class, Till::new)
                .run(context -> test.accept(context.getBean(Till.class)));
    }

    private static Supplier<Integer> payment(Till till) {
        return () -> till.pay("1", () -> {});
    }

    @ParameterizedTest
    @EnumSource
    void eachUserRunsOnceAndGetsTheirOwnResult(Kind kind) {
        with(till -> assertThat(List.of("ann", "bob", "ann", "bob"))
                .map(user -> kind.pay(till, user))
                .containsExactly(1, 2, 1, 2));
    }

    @Test
    void userIsNotHeldUpByAnothersRunningCall() {
        with(till -> {
            Runnable bobPays = () -> assertThat(Users.as("bob", payment(till))).isEqualTo(2);
            assertThat(Users.as("ann", () -> till.pay("1", bobPays))).isEqualTo(1);
        });
    }

    @Test
    void usersWithOneNameAreToldApartByWhoVouchesForIt() {
        List<Authentication> namesakes = List.of(
                Users.signedIn("ann"),
                UsernamePasswordAuthenticationToken.unauthenticated("ann", ""),
                new AnonymousAuthenticationToken("key", "ann", createAuthorityList("ROLE_ANONYMOUS")),
                bearer("https://one.example"),
                bearer("https://two.example"),
                signedInWith("github"),
                signedInWith("gitlab"));
        with(till -> {
            for (int round = 0; round < 2; round++) {
                assertThat(namesakes).map(user -> Users.as(user, payment(till))).containsExactly(1, 2, 3, 4, 5, 6, 7);
            }
        });
    }

    private static Authentication bearer(String issuer) {
        return new BearerTokenAuthentication(
                new DefaultOAuth2AuthenticatedPrincipal(Map.of("sub", "ann", "iss", issuer), List.of()),
                new OAuth2AccessToken(OAuth2AccessToken.TokenType.BEARER, "token", null, null),
                List.of());
    }

    private static Authentication signedInWith(String provider) {
        return new OAuth2AuthenticationToken(
                new DefaultOAuth2User(List.of(), Map.of("id", "ann"), "id"), List.of(), provider);
    }

    @Test
    void userWithNoLastingNameIsRefusedUnlessKeysAreShared() {
        with(till -> assertThat(List.of(new Object(), "")).allSatisfy(principal -> {
            assertThatThrownBy(() -> Users.as(Users.signedIn(principal), payment(till)))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("has no name");
            assertThat(Users.as(Users.signedIn(principal), () -> till.refund("7")))
                    .isEqualTo(1);
        }));
    }

    @Test
    void underWebFluxACallWhoseUserIsUnknownIsRefused() {
        SECURED_WEBFLUX.run(context -> {
            Till till = context.getBean(Till.class);
            assertThat(List.of(
                            Mono.fromSupplier(payment(till)),
                            Mono.fromFuture(() -> till.async("1")),
                            Mono.fromFuture(() -> till.mono("1").toFuture())))
                    .allSatisfy(call -> assertThatThrownBy(call.contextWrite(
                                    ReactiveSecurityContextHolder.withAuthentication(Users.signedIn("ann")))::block)
                            .isInstanceOf(ConfigurationException.class)
                            .hasMessageContainingAll("Till.", "shared = true"));
            assertThat(till.refund("7")).isEqualTo(1);
        });
    }

    @EnableScheduling
    static class BackOffice {
        private final Till till;
        final CompletableFuture<List<Integer>> listened = new CompletableFuture<>();
        final CompletableFuture<List<Integer>> scheduled = new CompletableFuture<>();

        BackOffice(Till till) {
            this.till = till;
        }

        @QueueListener("orders")
        public void listen(String key) {
            listened.complete(List.of(till.pay(key, () -> {}), till.pay(key, () -> {})));
        }

        @Scheduled(fixedDelay = 3_600_000)
        public void job() {
            scheduled.complete(
                    List.of(till.async("job").join(), till.async("job").join()));
        }
    }

    @Test
    void underWebFluxListenersAndJobsRunOnceForEachKey() {
        SECURED_WEBFLUX
                .withBean("taskExecutor", SimpleAsyncTaskExecutor.class, SimpleAsyncTaskExecutor::new)
                .withBean(BackOffice.class)
                .run(context -> {
                    context.getBean(Baton.class)
                            .queue("orders", PayloadCodec.utf8())
                            .offer(Message.of("1"));
                    BackOffice office = context.getBean(BackOffice.class);
                    for (var receipts : List.of(office.listened, office.scheduled)) {
                        assertThat(Set.copyOf(receipts.get(30, SECONDS))).hasSize(1);
                    }
                });
    }

    @Controller
    static class BlockingController {
        @Idempotent(key = "#key")
        public String pay(String key) {
            return "receipt";
        }
    }

    @Test
    void controllerThatCannotSeeItsWebFluxUserFailsTheStart() {
        Contexts.EMBEDDED
                .withBean(WebFilterChainProxy.class, WebFilterChainProxy::new)
                .withBean(BlockingController.class, BlockingController::new)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("BlockingController.pay cannot work: under WebFlux"));
    }
}
