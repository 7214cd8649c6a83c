package dev.baton.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.console.http.ConsoleResponse;
import java.util.Map;

/** A response, with its body as text. */
public record Reply(int status, Map<String, String> headers, String body) {
    static Reply of(ConsoleResponse response) {
        return new Reply(response.status(), response.headers(), new String(response.body(), UTF_8));
    }
}
