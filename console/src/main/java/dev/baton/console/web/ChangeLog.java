package dev.baton.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.http.ConsoleRequest;
import java.net.URLEncoder;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs what one request has changed, and who sent it. A user's name and an action's parameters are encoded as in an address,
 * so that neither can end the line or pass for another part of it.
 */
final class ChangeLog {
    private static final Logger LOG = LoggerFactory.getLogger("dev.baton.console.changes");

    private final String who;

    ChangeLog(Optional<String> user, ConsoleRequest request) {
        String name = user.map(known -> URLEncoder.encode(known, UTF_8).replace("%40", "@"))
                .orElse("(not signed in)");
        who = name + " from " + Formats.visible(request.remoteAddress());
    }

    void made(Link action, String outcome) {
        LOG.info("{}: {}: {}", who, describe(action), Formats.visible(outcome));
    }

    void failed(Link action, Failure failure) {
        LOG.warn("{}: {}: {}: {}", who, describe(action), failure.headline(), failure.explanation());
    }

    void signedIn() {
        LOG.info("{}: signed in", who);
    }

    void wrongPassword() {
        LOG.warn("{}: wrong password", who);
    }

    private static String describe(Link action) {
        return (action.path() + " " + action.parameters().encode()).strip();
    }
}
