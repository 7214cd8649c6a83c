package dev.baton.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.baton.ConfigurationException;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Serves a {@link Console} on a port of its own, with the JDK's HTTP server. */
public final class ConsoleServer implements AutoCloseable {
    /** The port that it listens on unless told otherwise. */
    public static final int DEFAULT_PORT = 7379;

    private static final int THREADS = 16;
    private static final int MOST_WAITING_REQUESTS = 256;
    private static final int NO_BODY = -1;

    private final Console console;
    private final HttpServer server;
    private final ThreadPoolExecutor threads;

    private ConsoleServer(Builder builder) {
        console = builder.console;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), builder.port), 0);
        } catch (IOException e) {
            throw new ConfigurationException("The console cannot listen: " + e.getMessage(), e);
        }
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
        InetSocketAddress bound = server.getAddress();
        return URI.create("http://"
                + HostAndPort.fromParts(InetAddresses.toAddrString(bound.getAddress()), bound.getPort()) + "/");
    }

    /** Stops listening, and drops the requests that are under way. */
    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            ConsoleResponse response = console.handle(read(exchange));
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
        private int port = DEFAULT_PORT;

        private Builder(Console console) {
            this.console = console;
        }

        /** Sets the port, or 0 for any that is free. Default: 7379. */
        public Builder port(int number) {
            port = number;
            return this;
        }

        /** Starts to listen. */
        public ConsoleServer start() {
            return new ConsoleServer(this);
        }
    }
}
