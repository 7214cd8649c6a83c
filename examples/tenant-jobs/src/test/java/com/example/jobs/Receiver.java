package com.example.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The tenants' endpoint. It answers a request only when the test says so, so the test sets the pace. */
final class Receiver implements AutoCloseable {
    record Request(String tenant, String body, String sender, HttpExchange exchange) {
        void answer(int status) throws IOException {
            try (exchange) {
                exchange.sendResponseHeaders(status, -1);
            }
        }
    }

    private final HttpServer server;
    private final BlockingQueue<Request> arriving = new LinkedBlockingQueue<>();
    private final List<Request> taken = new ArrayList<>();

    Receiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(
                "/",
                exchange -> arriving.add(new Request(
                        exchange.getRequestHeaders().getFirst("Tenant"),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                        exchange.getRequestHeaders().getFirst("User-Agent"),
                        exchange)));
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    Request next() throws InterruptedException {
        Request request = requireNonNull(arriving.poll(60, SECONDS), () -> "No request came after " + taken);
        taken.add(request);
        return request;
    }

    /** Returns the bodies of a tenant's requests so far, in order of arrival. */
    List<String> bodiesOf(String tenant) {
        return taken.stream()
                .filter(request -> request.tenant().equals(tenant))
                .map(Request::body)
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
