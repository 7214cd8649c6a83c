package dev.baton.console;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Ticker;
import dev.baton.Baton;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.console.operator.Operator;
import dev.baton.console.page.Sections;
import dev.baton.console.web.Router;
import dev.baton.console.web.Routes;
import dev.baton.console.web.Site;

/**
 * The console's pages and actions, for any web server: a request goes in, and a response comes out. Thread-safe.
 *
 * <p>It refuses what another site makes a browser send, and does not ask who the user is. So mount it behind your
 * application's security, or let {@link ConsoleServer} serve it. Instances share no state, so a load balancer may send each
 * request to any of them. It needs no closing.
 */
public final class Console {
    final Site site;
    final Router router;

    private Console(Builder builder, Routes routes, Ticker ticker) {
        Site.Options options = new Site.Options(builder.title, builder.isReadOnly, builder.hidesPayloads);
        site = new Site(builder.operator, routes, options, ticker);
        router = new Router(site, builder.basePath);
    }

    /** Starts a console of what is stored under a client's key prefix. It uses that client, and never closes it. */
    public static Builder builder(Baton baton) {
        return builder(new Operator(requireNonNull(baton, "baton")));
    }

    /** For Baton's own command, whose doctor can also reach the replicas. Not API. */
    public static Builder builder(Operator operator) {
        return new Builder(operator);
    }

    /** Answers a request, and turns any failure into a response. It blocks while it reads from the server. */
    public ConsoleResponse handle(ConsoleRequest request) {
        return router.handle(request);
    }

    /** A console's settings. Not thread-safe. */
    public static final class Builder {
        private final Operator operator;
        private String basePath = "";
        private String title = "";
        private boolean isReadOnly;
        private boolean hidesPayloads;

        private Builder(Operator operator) {
            this.operator = operator;
        }

        /** Sets what the paths of the console's requests start with, such as {@code /baton}. Default: {@code /}. */
        public Builder basePath(String path) {
            checkArgument(
                    path.matches("/|(/[\\w~-][\\w.~-]*)+/?"),
                    "The console's base path must be like /baton or /admin/baton, but is \"%s\"",
                    path);
            basePath = CharMatcher.is('/').trimTrailingFrom(path);
            return this;
        }

        /** Sets a few words on every page that tell this console from others, such as {@code shop, production}. */
        public Builder title(String words) {
            title = requireNonNull(words, "title");
            return this;
        }

        /** Refuses every change, and shows no button for one. Default: false. */
        public Builder readOnly(boolean readOnly) {
            isReadOnly = readOnly;
            return this;
        }

        /** Sends no payload, result or header's value to the browser, and refuses to search them. Default: false. */
        public Builder hidePayloads(boolean hide) {
            hidesPayloads = hide;
            return this;
        }

        /** Returns the console. It makes no call to the server, which may be down. */
        public Console build() {
            return build(Sections.routes(), Ticker.systemTicker());
        }

        Console build(Routes routes, Ticker ticker) {
            return new Console(this, routes, ticker);
        }
    }
}
