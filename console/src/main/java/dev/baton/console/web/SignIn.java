package dev.baton.console.web;

import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.form;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.baton.console.html.Link;
import dev.baton.console.html.Tone;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.console.http.Parameters;
import j2html.tags.DomContent;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The password of a console that has a server of its own. Whoever knows it gets a session, under a name of their choice for the
 * log. The form stands in for whatever page was asked for, and leads back to it, so a shared link survives signing in.
 */
public final class SignIn {
    static final String SIGN_OUT = "sign-out";

    private static final Duration SESSION_LIFETIME = Duration.ofHours(12);
    private static final int MOST_SESSIONS = 1000;
    private static final int LONGEST_NAME = 64;

    private final HashCode password;
    private final String cookie;
    private final GuessLimit guesses;

    /** Users by the hash of their session's id, so that the time of a look-up says nothing about any id. */
    private final Cache<HashCode, String> sessions;

    /** A browser sends a host's cookies to all its ports, so the port is a part of the cookie's name. */
    public SignIn(String password, int port, Ticker ticker) {
        this.password = hash(password);
        cookie = "baton-session-" + port;
        guesses = new GuessLimit(ticker);
        sessions = CacheBuilder.newBuilder()
                .maximumSize(MOST_SESSIONS)
                .expireAfterWrite(SESSION_LIFETIME)
                .ticker(ticker)
                .build();
    }

    /** Returns who has signed in with this browser. */
    Optional<String> userOf(ConsoleRequest request) {
        return request.cookies(cookie).stream()
                .flatMap(id -> Stream.ofNullable(sessions.getIfPresent(hash(id))))
                .findFirst();
    }

    /** Answers someone who has not signed in. The form is empty unless it was posted with a valid token. */
    ConsoleResponse challenge(ConsoleRequest request, Link wanted, Parameters form, Frame frame) {
        Optional<String> guess = form.first("password");
        String name = Ascii.truncate(form.first("user").orElse("").strip(), LONGEST_NAME, "");
        if (guess.isEmpty()) {
            return page(frame, Status.UNAUTHORIZED, wanted, name, "");
        } else if (name.isEmpty()) {
            return page(frame, Status.UNAUTHORIZED, wanted, name, "Give your name.");
        } else if (!guesses.tryGuess(request.remoteAddress())) {
            long seconds = GuessLimit.PAUSE_FOR_ONE_ADDRESS.toSeconds();
            return page(
                            frame,
                            Status.TOO_MANY_REQUESTS,
                            wanted,
                            name,
                            "Too many wrong passwords. Wait " + seconds + " seconds.")
                    .withHeader("Retry-After", String.valueOf(seconds));
        }
        ChangeLog log = new ChangeLog(Optional.of(name), request);
        if (!MessageDigest.isEqual(password.asBytes(), hash(guess.get()).asBytes())) {
            log.wrongPassword();
            return page(frame, Status.UNAUTHORIZED, wanted, name, "That password is wrong.");
        }
        guesses.forgive(request.remoteAddress());
        log.signedIn();
        String id = Secrets.next();
        sessions.put(hash(id), name);
        return Responses.redirect(wanted.href()).withHeader("Set-Cookie", Responses.cookie(request, cookie, id));
    }

    ConsoleResponse signOut(ConsoleRequest request) {
        request.cookies(cookie).forEach(id -> sessions.invalidate(hash(id)));
        return Responses.redirect(Link.to("").href());
    }

    private static ConsoleResponse page(Frame frame, Status status, Link wanted, String name, String error) {
        DomContent nameInput = input().withType("text")
                .withName("user")
                .withValue(name)
                .isRequired()
                .attr("maxlength", LONGEST_NAME)
                .attr("autocomplete", "username")
                .withCondAutofocus(name.isEmpty());
        DomContent passwordInput = input().withType("password")
                .withName("password")
                .isRequired()
                .attr("autocomplete", "current-password")
                .withCondAutofocus(!name.isEmpty());
        return frame.document(
                status,
                "Sign in",
                form(
                                Frame.brand(),
                                p("This console has a password. Your name goes in its log of changes."),
                                label(span("Your name"), nameInput).withClass("field"),
                                label(span("Password"), passwordInput).withClass("field"),
                                frame.hiddenFields(),
                                div(error).withClass("form-error").attr("role", "alert"),
                                button("Sign in").withClass(Tone.INFO.on("button primary")))
                        .withMethod("post")
                        .withAction(wanted.href())
                        .withClass("sign-in"));
    }

    /** Hashes have one length, so comparing them takes one time whatever was guessed. */
    private static HashCode hash(String secret) {
        return Hashing.sha256().hashString(secret, UTF_8);
    }
}
