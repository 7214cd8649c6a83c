package dev.baton.console;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.base.Ascii;
import com.google.common.base.Ticker;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.baton.ConfigurationException;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.console.web.Hosts;
import dev.baton.console.web.ProxySigns;
import dev.baton.console.web.Router;
import dev.baton.console.web.SignIn;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Serves a {@link Console} on a port of its own, with the JDK's HTTP server. By default only this machine can reach it. It
 * speaks plain HTTP, so on a network that you do not trust, put a proxy with TLS in front.
 *
 * <p>The JDK bounds the time that a browser may take to send its request only if the process sets {@code
 * sun.net.httpserver.maxReqTime}, in seconds.
 */
public final class ConsoleServer implements AutoCloseable {
    /** The port that it listens on unless told otherwise. */
    public static final int DEFAULT_PORT = 7379;

    private static final int THREADS = 16;
    private static final int MOST_WAITING_REQUESTS = 256;
    private static final int NO_BODY = -1;
    private static final int SHORTEST_PASSWORD = 12;
    private static final int HIGHEST_PORT = 65_535;

    private final InetAddress address;
    private final Hosts hosts;
    private final boolean hasPassword;
    private final Router router;
    private final HttpServer server;
    private final ThreadPoolExecutor threads;

    private ConsoleServer(Builder builder) {
        InetSocketAddress wanted = new InetSocketAddress(builder.address, builder.port);
        try {
            server = HttpServer.create(wanted, 0);
        } catch (IOException e) {
            throw new ConfigurationException(
                    "The console cannot listen on " + hostAndPort(wanted) + ": " + e.getMessage()
                            + ". Choose another port or address",
                    e);
        }
        address = builder.address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : builder.address;
        hosts = new Hosts(Set.copyOf(builder.hosts), builder.address.isLoopbackAddress());
        hasPassword = builder.password != null;
        router = builder.password == null
                ? builder.console.router
                : builder.console.router.behind(
                        new SignIn(builder.password, server.getAddress().getPort(), Ticker.systemTicker()));
        threads = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                1,
                MINUTES,
                new ArrayBlockingQueue<>(MOST_WAITING_REQUESTS),
                new ThreadFactoryBuilder()
                        .setNameFormat("baton-console-%d")
                        .setDaemon(true)
                        .build());
        threads.allowCoreThreadTimeOut(true);
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    /** Starts the settings of a server. */
    public static Builder builder(Console console) {
        return new Builder(requireNonNull(console, "console"));
    }

    /** Returns the address of the first page. */
    public URI uri() {
        HostAndPort own =
                hostAndPort(new InetSocketAddress(address, server.getAddress().getPort()));
        return URI.create("http://" + own + router.basePath() + "/");
    }

    private static HostAndPort hostAndPort(InetSocketAddress socket) {
        return HostAndPort.fromParts(InetAddresses.toAddrString(socket.getAddress()), socket.getPort());
    }

    /** Stops listening, and drops the requests that are under way. */
    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            ConsoleRequest request = read(exchange);
            ConsoleResponse response = hosts.refusalOf(request)
                    .or(() -> hasPassword ? Optional.empty() : ProxySigns.refusalOf(request, exchange.getProtocol()))
                    .orElseGet(() -> router.handle(request));
            response.headers().forEach(exchange.getResponseHeaders()::set);
            byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : response.body();
            exchange.sendResponseHeaders(response.status(), body.length == 0 ? NO_BODY : body.length);
            if (body.length > 0) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private static ConsoleRequest read(HttpExchange exchange) throws IOException {
        URI target = exchange.getRequestURI();
        ConsoleRequest.Builder request = ConsoleRequest.builder(
                        exchange.getRequestMethod(), requireNonNullElse(target.getRawPath(), ""))
                .query(target.getRawQuery())
                .remoteAddress(
                        InetAddresses.toAddrString(exchange.getRemoteAddress().getAddress()))
                .body(new String(exchange.getRequestBody().readNBytes(ConsoleRequest.MAX_BODY_BYTES + 1), UTF_8));
        exchange.getRequestHeaders().forEach((name, values) -> values.forEach(value -> request.header(name, value)));
        return request.build();
    }

    /** A server's settings. Not thread-safe. */
    public static final class Builder {
        private final Console console;
        private final Set<String> hosts = new HashSet<>();
        private InetAddress address = InetAddress.getLoopbackAddress();
        private int port = DEFAULT_PORT;
        private @Nullable String password;

        private Builder(Console console) {
            this.console = console;
        }

        /** Sets the port, or 0 for any that is free. Default: 7379. */
        public Builder port(int number) {
            checkArgument(number >= 0 && number <= HIGHEST_PORT, "The port must be 0 to 65535, but is %s", number);
            port = number;
            return this;
        }

        /** Sets where to listen. Default: loopback. Any other address needs a password. */
        public Builder address(InetAddress local) {
            address = requireNonNull(local, "address");
            return this;
        }

        /**
         * Lets browsers ask for the console under a host name, which needs a password. Otherwise it answers only under
         * {@code localhost} and addresses in numbers.
         */
        public Builder allowHost(String name) {
            checkArgument(
                    name.matches("[\\w.-]+"), "A host is a name with no scheme, port or wildcard, but is \"%s\"", name);
            hosts.add(Ascii.toLowerCase(name));
            return this;
        }

        /** Makes everyone sign in with a password of at least 12 characters. */
        public Builder password(String secret) {
            checkArgument(
                    secret.length() >= SHORTEST_PASSWORD,
                    "The console's password must have at least %s characters",
                    SHORTEST_PASSWORD);
            checkArgument(
                    secret.lines().count() == 1 && !secret.endsWith("\n"), "The console's password must be one line");
            password = secret;
            return this;
        }

        /**
         * Starts to listen.
         *
         * @throws ConfigurationException if it needs a password and has none, or the port is taken
         */
        public ConsoleServer start() {
            if (password == null && (!address.isLoopbackAddress() || !hosts.isEmpty())) {
                throw new ConfigurationException("A console that other machines can reach needs a password");
            }
            return new ConsoleServer(this);
        }
    }
}
