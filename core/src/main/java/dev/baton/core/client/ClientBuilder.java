package dev.baton.core.client;

import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.BatonListener;
import dev.baton.BatonTracer;
import dev.baton.ConfigurationException;
import dev.baton.Credentials;
import dev.baton.DataLoss;
import dev.baton.core.common.Combining;
import dev.baton.core.common.Settings;
import dev.baton.internal.Checks;
import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import dev.baton.spi.internal.Connectable;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Collects the settings, and checks each as it is given. */
public final class ClientBuilder implements Baton.Builder {
    private static final int LARGEST_PAYLOAD = 64 << 20;
    private static final Duration DEFAULT_CALL_TIMEOUT = Duration.ofSeconds(5);

    private @Nullable Backend backend;
    private @Nullable BackendProvider provider;
    private boolean backendTaken;

    private @Nullable ServerUri uri;
    private @Nullable String backendName;
    private @Nullable Supplier<Credentials> credentials;
    private @Nullable SSLContext sslContext;
    private @Nullable BatonListener listener;
    private @Nullable BatonTracer tracer;
    private @Nullable Executor executor;
    private String keyPrefix = "baton";
    private @Nullable Duration callTimeout;
    private Set<DataLoss> acceptedLosses = Set.of();
    private boolean startWhileDown;
    private boolean functions;
    private boolean combineAcrossObjects = true;
    private int maxPendingCalls = 65_536;
    private int maxPayloadBytes = 1 << 20;

    ClientBuilder() {}

    public ClientBuilder(Backend backend) {
        this.backend = backend;
    }

    public ClientBuilder(BackendProvider provider) {
        this.provider = provider;
    }

    @Override
    public Baton.Builder uri(String text) {
        uri = new ServerUri(connectionSetting("uri", text));
        return this;
    }

    @Override
    public Baton.Builder backend(String name) {
        backendName = Checks.name("backend", connectionSetting("backend", name).strip());
        return this;
    }

    @Override
    public Baton.Builder keyPrefix(String prefix) {
        if (!requireNonNull(prefix, "keyPrefix").strip().matches("[\\w.:/-]{1,128}")) {
            throw new IllegalArgumentException(
                    "keyPrefix must be 1 to 128 ASCII letters, digits or _-.:/ but is \"" + prefix + "\"");
        }
        keyPrefix = prefix.strip();
        return this;
    }

    @Override
    public Baton.Builder callTimeout(Duration timeout) {
        callTimeout = Checks.period("callTimeout", timeout);
        return this;
    }

    @Override
    public Baton.Builder credentials(Supplier<Credentials> supplier) {
        credentials = connectionSetting("credentials", supplier);
        return this;
    }

    @Override
    public Baton.Builder sslContext(SSLContext context) {
        sslContext = connectionSetting("sslContext", context);
        return this;
    }

    @Override
    public Baton.Builder acceptDataLoss(DataLoss... risks) {
        acceptedLosses = Set.copyOf(List.of(risks));
        return this;
    }

    @Override
    public Baton.Builder listener(BatonListener given) {
        listener = requireNonNull(given, "listener");
        return this;
    }

    @Override
    public Baton.Builder tracer(BatonTracer given) {
        tracer = requireNonNull(given, "tracer");
        return this;
    }

    @Override
    public Baton.Builder executor(Executor given) {
        executor = requireNonNull(given, "executor");
        return this;
    }

    @Override
    public Baton.Builder startWhileDown(boolean start) {
        startWhileDown = start;
        return this;
    }

    @Override
    public Baton.Builder functions(boolean use) {
        functions = use;
        return this;
    }

    @Override
    public Baton.Builder combineAcrossObjects(boolean combine) {
        combineAcrossObjects = combine;
        return this;
    }

    @Override
    public Baton.Builder maxPendingCalls(int calls) {
        maxPendingCalls = (int) Checks.count("maxPendingCalls", calls, Integer.MAX_VALUE);
        return this;
    }

    @Override
    public Baton.Builder maxPayloadBytes(int bytes) {
        maxPayloadBytes = (int) Checks.count("maxPayloadBytes", bytes, LARGEST_PAYLOAD);
        return this;
    }

    @Override
    public Baton connect() {
        Backend given = backend;
        if (given != null) {
            if (backendTaken) {
                throw new IllegalStateException("A backend serves one Baton, and this builder has connected already");
            }
            backendTaken = true;
            if (given instanceof Connectable connectable) {
                connectable.useTimeout(connectionTimeout());
            }
            return connector("the given backend's server").connect(() -> given);
        }
        if (uri == null) {
            throw new ConfigurationException("No URI was set. Call uri(\"redis://host:6379\") or uri(\"embedded:\")");
        }
        Endpoint endpoint = endpoint(uri);
        // The property is for a whole process, where it must not break the tests that use an embedded server.
        boolean usesProperty = provider == null && uri.topology != Endpoint.Topology.EMBEDDED;
        String name = Stream.of(backendName, uri.backend, usesProperty ? System.getProperty(Discovery.PROPERTY) : null)
                .filter(each -> each != null && !each.isBlank())
                .findFirst()
                .map(String::strip)
                .orElse(null);
        BackendProvider chosen =
                Discovery.choose(provider == null ? Discovery.providers() : List.of(provider), name, endpoint);
        String through = uri.topology == Endpoint.Topology.EMBEDDED ? "" : " through " + chosen.name();
        return connector(endpoint + through).connect(() -> chosen.open(endpoint));
    }

    private Duration chosenCallTimeout() {
        Duration ofUri = uri == null ? null : uri.timeout;
        return callTimeout != null ? callTimeout : ofUri != null ? ofUri : DEFAULT_CALL_TIMEOUT;
    }

    private Connector connector(String server) {
        return new Connector(
                new Settings(
                        server,
                        keyPrefix,
                        chosenCallTimeout(),
                        maxPendingCalls,
                        maxPayloadBytes,
                        functions,
                        Combining.usual(combineAcrossObjects),
                        acceptedLosses,
                        listener,
                        tracer,
                        executor),
                startWhileDown);
    }

    /** A short call timeout must not have a driver give up a healthy connection, or fail to make one. */
    private Duration connectionTimeout() {
        return Collections.max(List.of(chosenCallTimeout(), Duration.ofSeconds(1)));
    }

    private Endpoint endpoint(ServerUri from) {
        Endpoint.Builder endpoint = from.endpoint().timeout(connectionTimeout());
        if (credentials != null) {
            endpoint.credentials(credentials);
        }
        if (from.tls) {
            try {
                endpoint.sslContext(sslContext == null ? SSLContext.getDefault() : sslContext);
            } catch (NoSuchAlgorithmException e) {
                throw new ConfigurationException("The JVM's TLS settings cannot be loaded: " + e.getMessage(), e);
            }
        } else if (sslContext != null && from.topology != Endpoint.Topology.EMBEDDED) {
            throw new ConfigurationException("An sslContext was set, but the URI is not for TLS. Start it with rediss");
        }
        return endpoint.build();
    }

    private <T> T connectionSetting(String setting, T value) {
        if (backend != null) {
            throw new ConfigurationException(
                    setting + " cannot be set, since the given client has its own connections");
        }
        return requireNonNull(value, setting);
    }
}
