package dev.baton.cdi;

import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.smallrye.mutiny.Multi;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.Typed;
import jakarta.inject.Singleton;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A listener that cannot work fails the start, and the message names its method. */
class ListenerMistakesTest {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Asynchronous {}

    @ApplicationScoped
    static class Hidden {
        @QueueListener("q")
        @SuppressWarnings("UnusedMethod")
        private void bad(String unused) {}
    }

    static class Unscoped {
        @QueueListener("q")
        void bad(String payload) {}
    }

    static class Producer {
        @Produces
        @Singleton
        Unscoped listener() {
            return new Unscoped();
        }
    }

    @Singleton
    @Typed(Object.class)
    static class Disguised {
        @QueueListener("q")
        void bad(String payload) {}
    }

    @Singleton
    static class TwoParameters {
        @QueueListener("q")
        void bad(String payload, int attempt) {}
    }

    @Singleton
    static class Streaming {
        @QueueListener("q")
        Multi<String> bad(String payload) {
            return Multi.createFrom().empty();
        }
    }

    @Singleton
    static class Detached {
        @QueueListener("q")
        @Asynchronous
        void bad(String payload) {}
    }

    @Singleton
    static class Unreadable {
        @QueueListener("q")
        void bad(Runnable payload) {}
    }

    @Singleton
    static class Mistyped {
        @QueueListener(value = "q", timeout = "${limit:soon}")
        void bad(String payload) {}
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(Hidden.class, "Hidden.bad cannot work: a proxy cannot reach"),
                arguments(Unscoped.class, "Unscoped.bad cannot work: a listener's bean must be"),
                arguments(Producer.class, "Unscoped.bad cannot work: the container"),
                arguments(Disguised.class, "Disguised.bad cannot work: its bean cannot be called as its own class"),
                arguments(TwoParameters.class, "TwoParameters.bad cannot work: a listener has one parameter"),
                arguments(Streaming.class, "Streaming.bad cannot work: Baton cannot wait for a Multi"),
                arguments(Detached.class, "Detached.bad cannot work: with @Asynchronous"),
                arguments(Unreadable.class, "Unreadable.bad cannot work: there is no bean of type PayloadCodec"),
                arguments(Mistyped.class, "Mistyped.bad cannot work: its timeout, \"soon\", is wrong"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void failsTheStart(Class<?> bean, String message) {
        Application.embedded().with(bean).assertRefused(message);
    }
}
