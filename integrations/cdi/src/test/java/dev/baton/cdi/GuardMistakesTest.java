package dev.baton.cdi;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.guard.Plans;
import dev.baton.limit.Limit;
import dev.baton.queue.PayloadCodec;
import dev.baton.tck.server.Deployment;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An annotation that cannot work fails the start, and the message names its method. */
class GuardMistakesTest {
    @AutoClose
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    private static List<String> reported;

    static class Client {
        @Produces
        @Singleton
        Baton baton() {
            return Baton.connect(REDIS.uri());
        }

        @Produces
        ObjectMapper mapper() {
            return new ObjectMapper();
        }

        void close(@Disposes Baton baton) {
            baton.close();
        }
    }

    static class Misnamed {
        @Locked(key = "order:{di}")
        void bad(String id) {}
    }

    static class Unlimited {
        @RateLimited(limits = "many")
        void bad() {}
    }

    static class Impatient {
        @Locked(key = "k", waitFor = "soon")
        void bad() {}
    }

    static class Unset {
        @RateLimited(limits = "${missing}")
        void bad() {}
    }

    static class Planless {
        @RateLimited(limits = "1/s", plans = "gold")
        void bad() {}
    }

    static class Private {
        @Locked(key = "k")
        @SuppressWarnings("UnusedMethod")
        private void bad() {}
    }

    static class Static {
        @Locked(key = "k")
        static void bad() {}
    }

    static class Final {
        @Locked(key = "k")
        final void bad() {}
    }

    static class Initializing {
        @PostConstruct
        @Locked(key = "k")
        void bad() {}
    }

    static class Streaming {
        @RateLimited(limits = "1/s")
        Multi<String> bad() {
            return Multi.createFrom().empty();
        }
    }

    static class Wrapped {
        @Locked(key = "k")
        Uni<List<Uni<String>>> bad() {
            return Uni.createFrom().nothing();
        }
    }

    static class Unstorable {
        @Idempotent(key = "k")
        CompletionStage<List<Runnable>> bad() {
            return null;
        }
    }

    static class Responding {
        @Idempotent(key = "k")
        Uni<Response> bad() {
            return Uni.createFrom().nothing();
        }
    }

    static class Overloaded {
        @Idempotent(key = "{id}")
        void bad(String id) {}

        @Idempotent(key = "{id}")
        void bad(int id) {}
    }

    static class IgnoringNothing {
        @Idempotent(key = "{id}", ignoring = "di")
        void bad(String id) {}
    }

    static class LateArgument {
        @Idempotent(key = "{id}")
        void bad(String id, Uni<String> body) {}
    }

    interface Declaring<T> {
        @Locked(key = "k")
        void bad(T value);
    }

    static class Implementing implements Declaring<String> {
        @Override
        public void bad(String value) {}
    }

    static class Made {
        @Locked(key = "k")
        void bad() {}
    }

    static class Overriding extends Made {
        @Override
        void bad() {}
    }

    static class Producing {
        @Produces
        Made made() {
            return new Made();
        }
    }

    static class CallingItself {
        void all(List<String> ids) {
            ids.forEach(this::bad);
        }

        @Locked(key = "{id}")
        void bad(String id) {}
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(Misnamed.class, "{di} is none of the arguments [id]"),
                arguments(Unlimited.class, "many"),
                arguments(Impatient.class, "soon"),
                arguments(Unset.class, "no property is set for ${missing}"),
                arguments(Planless.class, "@Named(\"gold\")"),
                arguments(Private.class, "private, static or final"),
                arguments(Initializing.class, "life cycle callback"),
                arguments(Streaming.class, "the work of its Multi"),
                arguments(Wrapped.class, "the work of its Uni"),
                arguments(Unstorable.class, "Jackson cannot read"),
                arguments(Responding.class, "a Response cannot be stored for a repeat"),
                arguments(Overloaded.class, "overloads"),
                arguments(IgnoringNothing.class, "it ignores \"di\""),
                arguments(LateArgument.class, "\"body\" comes later"),
                arguments(Implementing.class, "does not take @Locked over"),
                arguments(Overriding.class, "does not take @Locked over"),
                arguments(CallingItself.class, "CallingItself.all calls it on this"));
    }

    @BeforeAll
    static void startWithAllMistakes() {
        Class<?>[] beans = Stream.concat(Stream.of(Client.class), mistakes().map(mistake -> mistake.get()[0]))
                .toArray(Class<?>[]::new);
        Throwable failure = catchThrowable(() -> GuardedContainers.start(beans).close());
        assertThat(failure).isInstanceOf(ConfigurationException.class);
        reported = Stream.concat(Stream.of(failure), Stream.of(failure.getSuppressed()))
                .map(Throwable::getMessage)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void mistakeFailsTheStart(Class<?> bean, String reason) {
        assertThat(reported)
                .anySatisfy(message ->
                        assertThat(message).contains("annotation on " + bean.getName() + ".bad cannot work", reason));
    }

    @Test
    void staticMethodFailsTheStart() {
        assertThatThrownBy(() ->
                        GuardedContainers.start(Client.class, Static.class).close())
                .hasStackTraceContaining("Static.bad cannot work: it is static");
    }

    @Test
    void finalMethodFailsTheStart() {
        assertThatThrownBy(
                        () -> GuardedContainers.start(Client.class, Final.class).close())
                .hasStackTraceContaining("Final.bad");
    }

    @Test
    void objectThatAProducerMakesFailsTheStart() {
        assertThatThrownBy(() ->
                        GuardedContainers.start(Client.class, Producing.class).close())
                .hasStackTraceContaining(Made.class.getName() + ".bad cannot work: the container applies it only");
    }

    static class Tariffs {
        @Produces
        @Named
        static Plans<String> forgotten() {
            return tenant -> List.of();
        }
    }

    @Test
    void plansThatNothingUsesFailTheStart() {
        assertThatThrownBy(() ->
                        GuardedContainers.start(Client.class, Tariffs.class).close())
                .hasMessageStartingWith("Nothing uses the plans of the bean \"forgotten\"");
    }

    enum Size {
        SMALL
    }

    static class Ticket {
        final String text;

        Ticket(String text) {
            this.text = text;
        }
    }

    /** No annotation names it, but a bean injects it. */
    static class OwnPlans implements Plans<String> {
        @Override
        public List<Limit> limitsFor(String tenant) {
            return List.of();
        }
    }

    /** Its bridge method calls the guarded one on {@code this}, and so does a method with the same guards. */
    @ApplicationScoped
    static class Sound implements Consumer<String> {
        @Inject
        Sound self;

        @Inject
        Provider<OwnPlans> plans;

        private int runs;

        @Produces
        static PayloadCodec<Ticket> tickets() {
            return PayloadCodec.of(
                    ticket -> ticket.text.getBytes(StandardCharsets.UTF_8),
                    bytes -> new Ticket(new String(bytes, StandardCharsets.UTF_8)));
        }

        int acceptTwice(String id) {
            self.accept(id);
            self.accept(id);
            return runs;
        }

        @Override
        @Idempotent(key = "{0}", window = "${unset.window:1h}")
        public void accept(String id) {
            runs++;
        }

        @Idempotent(key = "k")
        Ticket ticket() {
            return new Ticket("number " + ++runs);
        }

        @Idempotent(key = "k")
        Size size() {
            return Size.SMALL;
        }

        @Idempotent(key = "k")
        int count() {
            return ++runs;
        }
    }

    @Test
    void beanThatCallsItselfThroughItsProxyIsGuardedAndResultsComeBackInTheirTypes() {
        try (WeldContainer container = GuardedContainers.start(Client.class, Sound.class, OwnPlans.class)) {
            Sound sound = container.select(Sound.class).get();

            assertThat(sound.acceptTwice("7")).isEqualTo(1);
            assertThat(List.of(sound.ticket().text, sound.ticket().text)).containsOnly("number 2");
            assertThat(List.of(sound.count(), sound.count())).containsOnly(3);
            assertThat(List.of(sound.size(), sound.size())).containsOnly(Size.SMALL);
        }
    }
}
