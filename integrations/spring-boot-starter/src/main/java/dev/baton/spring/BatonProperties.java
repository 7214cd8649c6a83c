package dev.baton.spring;

import com.google.common.primitives.Ints;
import dev.baton.guard.http.LimitRule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings. A name that is none of these fails the start.
 *
 * @param uri Where the server is. Without it, Baton uses the application's RedissonClient or RedisConnectionFactory.
 * @param backend The backend for the URI, if several drivers are present: jedis, lettuce or redisson.
 * @param keyPrefix The start of every key and channel.
 * @param callTimeout How long one call to the server may take, with its unit. Default: the URI's timeout, or 5s.
 * @param startWhileDown Whether the application starts while the server is down.
 * @param acceptDataLoss The guards against a server that forgets to give up: on-failover, on-restart or on-eviction.
 * @param functions Whether Baton's scripts run as Redis Functions.
 * @param combineAcrossObjects Whether calls on different locks or subjects may share a script call, where that is safe.
 * @param maxPendingCalls How many calls may be unanswered before another is refused.
 * @param maxPayloadSize The size of the largest payload.
 * @param monitoredQueues The queues that get gauges, besides those of listeners.
 * @param shutdownTimeout How long a shutdown waits for running work. Default: the longest of Spring's own shutdown periods.
 * @param http Rate limits for HTTP requests, by the name of their limiter.
 * @param idempotency Where the Idempotency-Key header is honoured, by the name of its deduplicator.
 * @param console The console, as pages of this application.
 */
@ConfigurationProperties(value = "baton", ignoreUnknownFields = false)
public record BatonProperties(
        @Nullable String uri,
        @Nullable String backend,
        @DefaultValue("baton") String keyPrefix,
        @Nullable String callTimeout,
        @DefaultValue("false") boolean startWhileDown,
        @DefaultValue List<String> acceptDataLoss,
        @DefaultValue("false") boolean functions,
        @DefaultValue("true") boolean combineAcrossObjects,
        @DefaultValue("65536") int maxPendingCalls,
        @DefaultValue("1MB") DataSize maxPayloadSize,
        @DefaultValue List<String> monitoredQueues,
        @Nullable String shutdownTimeout,
        @DefaultValue Map<String, Http> http,
        @DefaultValue Map<String, IdempotencyKeys> idempotency,
        @DefaultValue Console console) {
    /**
     * The limits on some paths.
     *
     * @param paths The paths, each exact or ending in a wildcard, such as /api/*.
     * @param excludePaths The paths among those that are left out.
     * @param methods The HTTP methods. Default: all.
     * @param limits The limits, such as 100/s.
     * @param plans The name of a Plans bean, which gives each tenant its own limits.
     * @param subject Whose request it is: address, principal or header:NAME.
     * @param onOutage What to do when the server fails: throw, allow or deny.
     * @param localDenials For how long at most an instance repeats a denial without asking the server, such as 1s.
     * @param prefetch How many of a subject's permits an instance takes at a time, and for how long, such as 100 for 200ms.
     */
    public record Http(
            @DefaultValue("/*") List<String> paths,
            @DefaultValue List<String> excludePaths,
            @DefaultValue List<String> methods,
            @DefaultValue("") String limits,
            @DefaultValue("") String plans,
            @DefaultValue("address") String subject,
            @DefaultValue("throw") String onOutage,
            @DefaultValue("") String localDenials,
            @DefaultValue("") String prefetch)
            implements LimitRule.Settings {}

    /**
     * The Idempotency-Key header on some paths.
     *
     * @param paths The paths, each exact or ending in a wildcard, such as /api/*.
     * @param excludePaths The paths among those that are left out.
     * @param methods The HTTP methods.
     * @param required Whether a request without the header is refused.
     * @param callerHeader The header that tells callers apart who are not signed in.
     * @param window How long an answer is remembered.
     * @param timeout How long a key stays taken after its process has died.
     * @param maxBodySize The largest body of a request with a key, and of an answer that is replayed.
     */
    public record IdempotencyKeys(
            @DefaultValue("/*") List<String> paths,
            @DefaultValue List<String> excludePaths,
            @DefaultValue({"POST", "PATCH"}) List<String> methods,
            @DefaultValue("false") boolean required,
            @DefaultValue("Authorization") String callerHeader,
            @DefaultValue("1d") String window,
            @DefaultValue("5m") String timeout,
            @DefaultValue("1MB") DataSize maxBodySize) {}

    /**
     * The console, as pages of this application.
     *
     * @param enabled Whether the application serves the console. That needs dev.baton:baton-console, and Spring MVC or WebFlux.
     * @param path Where it is, within the application.
     * @param readOnly Whether it refuses every change.
     * @param hidePayloads Whether it hides payloads, results and the values of headers.
     * @param allowAnonymous Whether it serves a visitor who has not signed in. Set it only if something else guards the path.
     */
    public record Console(
            @DefaultValue("false") boolean enabled,
            @DefaultValue("/baton") String path,
            @DefaultValue("false") boolean readOnly,
            @DefaultValue("false") boolean hidePayloads,
            @DefaultValue("false") boolean allowAnonymous) {}

    /** Returns the client's settings as text, but for those that choose its server. */
    Map<String, String> ofClient() {
        Map<String, String> texts = new HashMap<>(Map.of(
                "baton.key-prefix", keyPrefix,
                "baton.start-while-down", Boolean.toString(startWhileDown),
                "baton.accept-data-loss", String.join(",", acceptDataLoss),
                "baton.functions", Boolean.toString(functions),
                "baton.combine-across-objects", Boolean.toString(combineAcrossObjects),
                "baton.max-pending-calls", Integer.toString(maxPendingCalls),
                "baton.max-payload-size", Integer.toString(Ints.saturatedCast(maxPayloadSize.toBytes()))));
        if (callTimeout != null) {
            texts.put("baton.call-timeout", callTimeout);
        }
        return texts;
    }

    /** The URI may hold a password. */
    @Override
    public String toString() {
        return "BatonProperties";
    }
}
