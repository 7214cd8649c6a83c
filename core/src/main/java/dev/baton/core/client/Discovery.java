package dev.baton.core.client;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.internal.BuilderFactory;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds backends, and chooses one. The order of the class path never decides. */
public final class Discovery implements BuilderFactory {
    static final String PROPERTY = "baton.backend";

    /** For {@link ServiceLoader}. */
    public Discovery() {}

    @Override
    public Baton.Builder builder() {
        return new ClientBuilder();
    }

    /** Returns the providers that the application's class loader or Baton's own can see. */
    static List<BackendProvider> providers() {
        Map<String, BackendProvider> byClass = new TreeMap<>();
        try {
            Stream.of(Discovery.class.getClassLoader(), Thread.currentThread().getContextClassLoader())
                    .distinct()
                    .flatMap(loader -> ServiceLoader.load(BackendProvider.class, loader).stream())
                    .forEach(found -> byClass.computeIfAbsent(found.type().getName(), name -> found.get()));
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new ConfigurationException("A Baton backend could not be loaded: " + e, e);
        }
        return List.copyOf(byClass.values());
    }

    /** Chooses the provider of this name, or else the only one that supports the endpoint. */
    static BackendProvider choose(List<BackendProvider> found, @Nullable String name, Endpoint endpoint) {
        List<BackendProvider> named = found.stream()
                .filter(each -> name == null || each.name().equalsIgnoreCase(name))
                .toList();
        List<BackendProvider> able =
                named.stream().filter(each -> each.supports(endpoint)).toList();
        if (able.size() == 1) {
            return able.get(0);
        }
        String topology = endpoint.topology().name().toLowerCase(Locale.ROOT);
        if (able.size() > 1) {
            throw new ConfigurationException("Several backends can open " + endpoint + ": " + names(able)
                    + ". Keep one, or choose with Baton.builder().backend(NAME), ?backend=NAME in the URI, or -D"
                    + PROPERTY + "=NAME");
        }
        String problem = name == null
                ? "No backend can open the " + topology + " server " + endpoint
                : named.isEmpty()
                        ? "No backend is named \"" + name + "\""
                        : "The backend \"" + name + "\" cannot open the " + topology + " server " + endpoint;
        String remedy = found.stream().anyMatch(each -> each.supports(endpoint))
                ? "Choose one that can open it, or add the dependency that has the one you want"
                : endpoint.topology() == Endpoint.Topology.EMBEDDED
                        ? "Add the dependency dev.baton:baton-backend-embedded"
                        : "Add one dependency: dev.baton:baton-backend-jedis, -lettuce or -redisson";
        throw new ConfigurationException(
                problem + ". Found: " + (found.isEmpty() ? "none" : names(found)) + ". " + remedy);
    }

    private static String names(List<BackendProvider> providers) {
        return providers.stream().map(BackendProvider::name).sorted().collect(Collectors.joining(", "));
    }
}
