package dev.baton.spring.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.console.Console;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.spring.BatonProperties;
import dev.baton.spring.internal.Libraries;
import java.security.Principal;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.AuthenticationTrustResolverImpl;
import org.springframework.security.core.Authentication;

/**
 * The console as an application serves it. The application's security decides who may reach it. But a path that no rule
 * covers, or an application with no security, must not leave it open. So it serves only a user who has signed in.
 */
final class MountedConsole {
    private static final Logger LOG = LoggerFactory.getLogger(MountedConsole.class);

    private static final String NOT_SIGNED_IN = "Baton's console serves only a user who has signed in. Have the"
            + " application's security require that for this path, or set baton.console.allow-anonymous=true if"
            + " something else guards it.\n";

    private final String path;
    private final boolean allowsAnonymous;
    private final Console console;

    MountedConsole(Baton baton, BatonProperties.Console settings, Environment environment) {
        path = CharMatcher.is('/').trimTrailingFrom(settings.path().strip());
        allowsAnonymous = settings.allowAnonymous();
        if (path.isEmpty()) {
            throw new ConfigurationException(
                    "baton.console.path must be like /baton. At / the console would hide the application's own pages");
        }
        try {
            console = Console.builder(baton)
                    .basePath(path)
                    .title(environment.getProperty("spring.application.name", ""))
                    .readOnly(settings.readOnly())
                    .hidePayloads(settings.hidePayloads())
                    .build();
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException("baton.console.path is wrong: " + e.getMessage(), e);
        }
        logWhoMayUseIt();
    }

    private void logWhoMayUseIt() {
        if (allowsAnonymous) {
            LOG.warn(
                    "Baton's console is at {}/. Since baton.console.allow-anonymous is true, it serves whoever can reach it",
                    path);
        } else if (Libraries.WEB_SECURITY) {
            LOG.info("Baton's console is at {}/, for any signed-in user whom the application's security lets in", path);
        } else {
            LOG.warn(
                    "Baton's console is at {}/, but the application has no Spring Security. Unless something else signs"
                            + " users in, it refuses every request",
                    path);
        }
    }

    /** Returns the pattern of the console's path and all below it. */
    String pattern() {
        return path + "/**";
    }

    /** It blocks. */
    ConsoleResponse handle(ConsoleRequest.Builder request, Optional<Principal> principal) {
        Optional<Principal> user = principal.filter(known -> !Libraries.SECURITY || Security.hasSignedIn(known));
        if (user.isEmpty() && !allowsAnonymous) {
            return ConsoleResponse.of(
                    HttpStatus.FORBIDDEN.value(), "text/plain; charset=utf-8", NOT_SIGNED_IN.getBytes(UTF_8));
        }
        return console.handle(
                request.user(user.map(Principal::getName).orElse(null)).build());
    }

    private static final class Security {
        /** Spring Security has principals for a visitor who has not signed in, and for one who only claims a name. */
        static boolean hasSignedIn(Principal principal) {
            return !(principal instanceof Authentication authentication)
                    || new AuthenticationTrustResolverImpl().isAuthenticated(authentication);
        }
    }
}
