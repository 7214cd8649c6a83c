package dev.baton.cdi.internal;

import dev.baton.guard.method.Types;
import jakarta.enterprise.inject.spi.BeanContainer;
import jakarta.inject.Inject;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the HTTP request that a thread serves. An active request scope does not tell, since a listener has one too. */
@DiscoveredSingleton
public final class HttpRequests {
    /** A request, which has no user if it is a visitor's. */
    public record Request(Optional<Principal> user) {}

    private record Source(Supplier<@Nullable Object> probe, Supplier<@Nullable Principal> user) {
        boolean hasRequest() {
            try {
                return probe.get() != null;
            } catch (RuntimeException outsideAnyRequest) {
                // Each server's proxies have an exception of their own for this.
                return false;
            }
        }
    }

    private final List<Source> sources = new CopyOnWriteArrayList<>();

    @Inject
    HttpRequests(BeanContainer beans) {
        beanOf(beans, "io.quarkus.vertx.http.runtime.CurrentVertxRequest")
                .ifPresent(vertx -> add(() -> Types.property(vertx, "getCurrent"), () -> null));
        beanOf(beans, "jakarta.servlet.http.HttpServletRequest")
                .ifPresent(servlet -> add(() -> Types.property(servlet, "getMethod"), () ->
                        (Principal) Types.property(servlet, "getUserPrincipal")));
    }

    /**
     * Adds a layer of the server. It goes before those that were added earlier, which it runs on.
     *
     * @param probe returns null or throws on a thread that serves none of its requests
     */
    public void add(Supplier<@Nullable Object> probe, Supplier<@Nullable Principal> user) {
        sources.add(0, new Source(probe, user));
    }

    /** Its user is that of the first layer that knows one. */
    public Optional<Request> ofThisThread() {
        List<Source> layers = sources.stream().filter(Source::hasRequest).toList();
        Optional<Principal> user = layers.stream()
                .flatMap(layer -> Stream.ofNullable(layer.user.get()))
                .filter(found -> found.getName() != null)
                .findFirst();
        return layers.isEmpty() ? Optional.empty() : Optional.of(new Request(user));
    }

    private static Optional<Object> beanOf(BeanContainer beans, String className) {
        return Libraries.find(className)
                .flatMap(type -> beans.createInstance().select(type).stream().findFirst());
    }
}
