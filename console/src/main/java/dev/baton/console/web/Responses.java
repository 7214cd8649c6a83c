package dev.baton.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import j2html.Config;
import j2html.rendering.FlatHtml;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Makes every response, so that none lacks the headers that protect the browser. */
final class Responses {
    private static final String CONTENT_SECURITY_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    private Responses() {}

    static ConsoleResponse html(Status status, DomContent document) {
        StringBuilder text = new StringBuilder("<!DOCTYPE html>");
        try {
            // Not j2html's global settings, in which an application may have changed how text is escaped.
            document.render(FlatHtml.into(text, Config.defaults()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return of(status, "text/html; charset=utf-8", text.toString().getBytes(UTF_8));
    }

    /** For a request that is refused before it may learn anything about the console. */
    static ConsoleResponse plain(Status status, String sentence) {
        return of(status, "text/plain; charset=utf-8", (sentence + "\n").getBytes(UTF_8));
    }

    static ConsoleResponse redirect(String location) {
        return plain(Status.SEE_OTHER, "See " + location).withHeader("Location", location);
    }

    static ConsoleResponse of(Status status, String contentType, byte[] body) {
        return ConsoleResponse.of(status.code, contentType, body)
                .withHeader("Content-Security-Policy", CONTENT_SECURITY_POLICY)
                .withHeader("X-Content-Type-Options", "nosniff")
                .withHeader("X-Frame-Options", "DENY")
                // With no-referrer, a browser would send "Origin: null" with the console's own forms.
                .withHeader("Referrer-Policy", "same-origin")
                .withHeader("Cross-Origin-Resource-Policy", "same-origin")
                .withHeader("Cache-Control", "no-store");
    }

    /**
     * Returns a {@code Set-Cookie} header. With no path, it holds for the console's folder as the browser sees that. It is
     * not strict, so that it comes along when someone follows a shared link.
     */
    static String cookie(ConsoleRequest request, String name, String value) {
        return name + "=" + value + "; HttpOnly; SameSite=Lax" + (request.isSecure() ? "; Secure" : "");
    }
}
