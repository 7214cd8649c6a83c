package dev.baton.spring.internal.aot;

import dev.baton.BatonListener;
import dev.baton.spring.QueueListener;
import dev.baton.spring.Recurring;
import dev.baton.spring.internal.Libraries;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** What Baton loads or calls by name in every application. */
final class BatonRuntimeHints implements RuntimeHintsRegistrar {
    /** The classes that Baton looks for. Each stands for a library, or for a way of being called. */
    private static final List<String> LOOKED_FOR =
            List.of("org.redisson.api.RedissonClient", "org.springframework.security.web.server.WebFilterChainProxy");

    /** The classes whose getters say who vouches for a user's name, and what a message carries. */
    private static final List<String> WITH_GETTERS = List.of(
            "org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken",
            "org.springframework.security.oauth2.server.resource.authentication.BearerTokenAuthentication",
            "org.springframework.security.oauth2.client.authentication.OAuth2AuthenticationToken",
            "org.springframework.messaging.support.GenericMessage");

    /** The classes whose private settings Baton reads, to connect as they do. */
    private static final List<String> WITH_FIELDS = List.of(
            "org.springframework.data.redis.connection.jedis.JedisConnectionFactory",
            "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources()
                .registerPattern("dev/baton/lua/**/*.lua")
                .registerPattern("dev/baton/embedded/*.lua")
                .registerPattern("dev/baton/console/web/*")
                .registerPattern("META-INF/services/dev.baton.*");
        hints.proxies().registerJdkProxy(BatonListener.class);
        ReflectionHints reflection = hints.reflection();
        Stream.of(BatonListener.class, QueueListener.class, Recurring.class)
                .forEach(type -> reflection.registerType(type, MemberCategory.INVOKE_PUBLIC_METHODS));
        Stream.concat(LOOKED_FOR.stream(), Libraries.names().stream())
                .forEach(type -> reflection.registerTypeIfPresent(loader, type));
        WITH_GETTERS.forEach(
                type -> reflection.registerTypeIfPresent(loader, type, MemberCategory.INVOKE_PUBLIC_METHODS));
        WITH_FIELDS.forEach(type -> reflection.registerTypeIfPresent(
                loader, type, MemberCategory.DECLARED_FIELDS, MemberCategory.INVOKE_DECLARED_METHODS));
    }
}
