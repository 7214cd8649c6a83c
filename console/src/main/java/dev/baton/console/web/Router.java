package dev.baton.console.web;

import dev.baton.console.html.Link;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.console.http.Parameters;
import java.util.Optional;
import java.util.function.Function;

/** Checks each request, in the order of this file, and passes it to its page or action. */
public final class Router {
    private static final int MOST_QUERY_CHARACTERS = 32 * 1024;

    private final Site site;
    private final String basePath;
    private final Optional<SignIn> signIn;

    /** The base path is empty, or has a slash at its start and none at its end. */
    public Router(Site site, String basePath) {
        this(site, basePath, Optional.empty());
    }

    private Router(Site site, String basePath, Optional<SignIn> signIn) {
        this.site = site;
        this.basePath = basePath;
        this.signIn = signIn;
    }

    /** Returns a router for the same console that serves only those who have signed in. */
    public Router behind(SignIn password) {
        return new Router(site, basePath, Optional.of(password));
    }

    public String basePath() {
        return basePath;
    }

    public ConsoleResponse handle(ConsoleRequest request) {
        boolean isPost = request.method().equals("POST");
        if (!isPost && !request.method().equals("GET") && !request.method().equals("HEAD")) {
            return Responses.plain(Status.METHOD_NOT_ALLOWED, "The console takes GET, HEAD and POST.")
                    .withHeader("Allow", "GET, HEAD, POST");
        } else if (request.body().length() > ConsoleRequest.MAX_BODY_BYTES
                || request.query().length() > MOST_QUERY_CHARACTERS) {
            return Responses.plain(Status.TOO_LARGE, "The request is too large. Select fewer rows.");
        } else if (!Origins.isOwn(request) && (isPost || !Origins.isOpeningPage(request))) {
            return Responses.plain(
                    Status.FORBIDDEN,
                    "The request came from another site. If it did not, have the proxy pass on Host with its port, or set X-Forwarded-Host.");
        } else if (request.path().equals(basePath)) {
            // Links are relative, so the first page's address must end in a slash.
            return Responses.redirect("." + basePath.substring(Math.max(0, basePath.lastIndexOf('/'))) + "/");
        } else if (!request.path().startsWith(basePath + "/") || request.path().lastIndexOf('/') != basePath.length()) {
            return Responses.plain(Status.NOT_FOUND, "The console has no such page.");
        }
        String path = request.path().substring(basePath.length() + 1);
        return Asset.at(path).orElseGet(() -> route(request, path, isPost));
    }

    private ConsoleResponse route(ConsoleRequest request, String path, boolean isPost) {
        Link link;
        Parameters form;
        try {
            link = new Link(path, KeptParameters.unpack(Parameters.parse(request.query())));
            form = isPost ? Parameters.parse(request.body()) : Parameters.NONE;
        } catch (IllegalArgumentException e) {
            return Responses.plain(Status.BAD_REQUEST, e.getMessage() + ".");
        }
        CsrfToken token = new CsrfToken(request);
        Optional<String> signedIn = signIn.flatMap(sessions -> sessions.userOf(request));
        Frame frame = new Frame(site, request, token, signedIn);
        if (isPost && !token.isIn(form)) {
            return Responses.plain(
                    Status.FORBIDDEN, "The form's token is missing or wrong. Allow cookies, and load the page again.");
        } else if (signIn.isPresent() && isPost && path.equals(SignIn.SIGN_OUT)) {
            return signIn.get().signOut(request);
        } else if (signIn.isPresent() && signedIn.isEmpty()) {
            return signIn.get().challenge(request, link, form, frame);
        } else if (isPost && site.routes.pageAt(path).isPresent()) {
            // The form for signing in, from a tab that was open before another signed in.
            return Responses.redirect(link.href());
        }
        return isPost
                ? change(link, form, frame, new ChangeLog(signedIn.or(request::user), request))
                : show(link, frame);
    }

    private ConsoleResponse show(Link link, Frame frame) {
        Optional<Routes.PageRoute> page = site.routes.pageAt(link.path());
        if (page.isEmpty()) {
            return frame.around(
                    new Failure(Status.NOT_FOUND, "Not found", "The console has no such page."), Optional.empty());
        }
        Optional<Routes.Section> section = page.map(Routes.PageRoute::section);
        try {
            View view = site.views.get(link.href(), () -> page.get().view().apply(new Visit(site, link)));
            return frame.around(view, Status.OK, section);
        } catch (RuntimeException e) {
            return frame.around(Failure.ofPage(e), section);
        }
    }

    private ConsoleResponse change(Link link, Parameters form, Frame frame, ChangeLog log) {
        if (site.options.isReadOnly()) {
            return Responses.plain(Status.FORBIDDEN, "This console is read-only.");
        }
        Optional<Function<Visit, Change>> action = site.routes.actionAt(link.path());
        return action.isPresent()
                ? new Changes(site, frame, log).handle(action.get(), link, form)
                : Responses.plain(Status.NOT_FOUND, "The console has no such action.");
    }
}
