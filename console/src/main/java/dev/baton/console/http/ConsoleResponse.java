package dev.baton.console.http;

import com.google.common.collect.ImmutableMap;
import java.util.Map;

/** What to send to the browser. Immutable. */
public final class ConsoleResponse {
    private final int status;
    private final ImmutableMap<String, String> headers;
    private final byte[] body;

    private ConsoleResponse(int status, ImmutableMap<String, String> headers, byte[] body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    /** Returns a response with no header but its content's type. */
    public static ConsoleResponse of(int status, String contentType, byte[] body) {
        return new ConsoleResponse(status, ImmutableMap.of("Content-Type", contentType), body.clone());
    }

    /** Returns a copy in which a header has this value. */
    public ConsoleResponse withHeader(String name, String value) {
        ImmutableMap<String, String> changed = ImmutableMap.<String, String>builder()
                .putAll(headers)
                .put(name, value)
                .buildKeepingLast();
        return new ConsoleResponse(status, changed, body);
    }

    /** Returns the HTTP status. */
    public int status() {
        return status;
    }

    /** Returns the headers. Send them as they are: a {@code Location} is relative, so that it holds behind a proxy. */
    public Map<String, String> headers() {
        return headers;
    }

    /** Returns a copy of the body, which a response to {@code HEAD} leaves out. */
    public byte[] body() {
        return body.clone();
    }
}
