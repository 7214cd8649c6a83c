package dev.baton.console;

import dev.baton.console.html.Link;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.console.http.Parameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Sends what a browser without scripts would, with its cookies and the last page's token, straight to a console. */
final class Visitor {
    private static final Pattern TOKEN = Pattern.compile("name=\"baton-token\" value=\"(\\w+)\"");

    final Map<String, String> headers = new HashMap<>(Map.of("Host", "localhost:7379"));
    final Map<String, String> cookies = new HashMap<>();
    String token = "";
    String user;
    String address = "127.0.0.1";

    private final Function<ConsoleRequest, ConsoleResponse> console;

    Visitor(Function<ConsoleRequest, ConsoleResponse> console) {
        this.console = console;
    }

    Reply get(Link link) {
        return send("GET", link, "");
    }

    Reply post(Link link, Parameters form) {
        return send("POST", link, form.with("baton-token", List.of(token)).encode());
    }

    /** Sends the second post of an action, having first fetched a token if it has none. */
    Reply act(Link action) {
        if (token.isEmpty()) {
            get(Link.to("no-such-page"));
        }
        return post(
                Link.to(action.path()),
                action.parameters()
                        .with("confirmed", List.of(action.parameters().encode())));
    }

    Reply send(String method, Link link, String body) {
        ConsoleRequest.Builder request = ConsoleRequest.builder(method, "/" + link.path())
                .query(link.parameters().encode())
                .body(body)
                .user(user)
                .remoteAddress(address);
        headers.forEach(request::header);
        cookies.forEach((name, value) -> request.header("Cookie", name + "=" + value));
        Reply reply = Reply.of(console.apply(request.build()));
        if (reply.headers().containsKey("Set-Cookie")) {
            String[] cookie = reply.headers().get("Set-Cookie").split("[=;]", -1);
            cookies.put(cookie[0], cookie[1]);
        }
        TOKEN.matcher(reply.body()).results().findFirst().ifPresent(found -> token = found.group(1));
        return reply;
    }
}
