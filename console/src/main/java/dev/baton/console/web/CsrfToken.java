package dev.baton.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.console.http.Parameters;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;

/**
 * Shows that a form came from a page that this browser was given. The browser keeps a random secret in a cookie, and each
 * form carries a token made from it. The server keeps nothing, so any instance behind a load balancer can check any form.
 *
 * <p>A token is a salt and the secret's signature of it. So it differs in each response, and the size of a compressed page
 * gives nothing away. Another port or subdomain can set cookies for this host, which is why {@link Origins} checks too.
 */
final class CsrfToken {
    static final String FIELD = "baton-token";

    private static final String COOKIE = "baton-csrf";

    private final ConsoleRequest request;
    private final List<String> sentSecrets;
    private final String secret;

    CsrfToken(ConsoleRequest request) {
        this.request = request;
        sentSecrets = request.cookies(COOKIE).stream()
                .filter(value -> value.length() == Secrets.LENGTH)
                .toList();
        secret = sentSecrets.isEmpty() ? Secrets.next() : sentSecrets.get(0);
    }

    /** Returns a token for a form. */
    String next() {
        return token(secret, Secrets.next());
    }

    /** Gives the browser its secret, if it has none. */
    ConsoleResponse keepIn(ConsoleResponse response) {
        return sentSecrets.isEmpty()
                ? response.withHeader("Set-Cookie", Responses.cookie(request, COOKIE, secret))
                : response;
    }

    boolean isIn(Parameters form) {
        Optional<String> sent = form.first(FIELD).filter(token -> token.length() > Secrets.LENGTH);
        return sent.isPresent()
                && sentSecrets.stream()
                        .map(known -> token(known, sent.get().substring(0, Secrets.LENGTH)))
                        .anyMatch(expected -> MessageDigest.isEqual(
                                expected.getBytes(UTF_8), sent.get().getBytes(UTF_8)));
    }

    private static String token(String secret, String salt) {
        return salt + Hashing.hmacSha256(secret.getBytes(UTF_8)).hashString(salt, UTF_8);
    }
}
