package dev.baton.console.web;

import com.google.common.base.Splitter;
import dev.baton.console.http.ConsoleRequest;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a request that one of the console's own pages made from one that another site made the browser send. */
final class Origins {
    private Origins() {}

    /**
     * A browser says so itself in {@code Sec-Fetch-Site}, which holds whatever a proxy does to the host. It leaves that out
     * over plain HTTP to another machine, and then its {@code Origin} must be the host that it asked for. A page cannot set
     * any of these headers on a request to another site. What sends neither is no browser, and is not acting for another.
     */
    static boolean isOwn(ConsoleRequest request) {
        Optional<String> site = request.header("Sec-Fetch-Site");
        if (site.isPresent()) {
            return site.get().equals("same-origin") || site.get().equals("none");
        }
        return request.header("Origin")
                .map(origin -> requestedHosts(request)
                        .anyMatch(host -> origin.equalsIgnoreCase("https://" + host)
                                || (!request.isSecure() && origin.equalsIgnoreCase("http://" + host))))
                .orElse(true);
    }

    /** Returns whether the user is opening a page in a tab, as by a shared link. Any site may lead there. */
    static boolean isOpeningPage(ConsoleRequest request) {
        return request.header("Sec-Fetch-Dest").filter("document"::equals).isPresent();
    }

    private static Stream<String> requestedHosts(ConsoleRequest request) {
        return Stream.of("Host", "X-Forwarded-Host")
                .flatMap(name -> request.header(name).stream())
                .flatMap(Splitter.on(',').trimResults()::splitToStream);
    }
}
