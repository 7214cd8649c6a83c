package dev.baton.console.web;

import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a console that has no password from being published by a proxy. Such a request comes from loopback, and may name
 * loopback as its host too, though its browser is anywhere.
 */
public final class ProxySigns {
    private static final List<String> HEADERS =
            List.of("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP");

    /** No browser speaks it, but nginx does to the servers behind it, and by default adds no header. */
    private static final String PROTOCOL_OF_PROXIES = "HTTP/1.0";

    private ProxySigns() {}

    /** Returns the response to a request that has evidently passed a proxy. */
    public static Optional<ConsoleResponse> refusalOf(ConsoleRequest request, String protocol) {
        boolean hasPassedProxy = protocol.equals(PROTOCOL_OF_PROXIES)
                || HEADERS.stream().anyMatch(name -> request.header(name).isPresent());
        return hasPassedProxy
                ? Optional.of(Responses.plain(
                        Status.FORBIDDEN,
                        "This request came through a proxy, so the console needs a password, as with --password-file."))
                : Optional.empty();
    }
}
