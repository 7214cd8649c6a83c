package dev.baton.console.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a browser has sent to the console. Immutable. */
public final class ConsoleRequest {
    /** The console refuses a longer body, so a server need read no more than one byte past this. */
    public static final int MAX_BODY_BYTES = 256 * 1024;

    private final String method;
    private final String path;
    private final String query;
    private final Map<String, String> headers;
    private final String body;
    private final Optional<String> user;
    private final String remoteAddress;
    private final boolean isSecure;
    private final Map<String, String> applicationFields;

    private ConsoleRequest(Builder builder) {
        method = builder.method;
        path = builder.path;
        query = builder.query;
        headers = Map.copyOf(builder.headers);
        body = builder.body;
        user = Optional.ofNullable(builder.user);
        remoteAddress = builder.remoteAddress;
        isSecure = builder.isSecure;
        applicationFields = Map.copyOf(builder.applicationFields);
    }

    /**
     * Starts a request.
     *
     * @param path with the console's base path, and without the query
     */
    public static Builder builder(String method, String path) {
        return new Builder(method, path);
    }

    /** Returns the method, such as {@code GET}. */
    public String method() {
        return method;
    }

    /** Returns the path, with the console's base path. */
    public String path() {
        return path;
    }

    /** Returns what follows the question mark, still encoded. */
    public String query() {
        return query;
    }

    /** Returns a header, whatever the case of its name. */
    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Returns the values of the cookies with a name. A browser may hold several, for different paths. */
    public List<String> cookies(String name) {
        return header("Cookie").stream()
                .flatMap(line -> Stream.of(line.split(";")))
                .map(String::strip)
                .filter(cookie -> cookie.startsWith(name + "="))
                .map(cookie -> cookie.substring(name.length() + 1))
                .toList();
    }

    /** Returns the posted form, still encoded. */
    public String body() {
        return body;
    }

    /** Returns who has signed in to the application. */
    public Optional<String> user() {
        return user;
    }

    /** Returns the address that the request came from. */
    public String remoteAddress() {
        return remoteAddress;
    }

    /** Returns whether the browser used HTTPS, to this server or to a proxy that says so. */
    public boolean isSecure() {
        return isSecure || header("X-Forwarded-Proto").filter("https"::equals).isPresent();
    }

    /** Returns the fields that the application wants in each form. */
    public Map<String, String> applicationFields() {
        return applicationFields;
    }

    /** Collects the parts of a request. Not thread-safe. */
    public static final class Builder {
        private final String method;
        private final String path;
        private final Map<String, String> headers = new LinkedHashMap<>();
        private final Map<String, String> applicationFields = new LinkedHashMap<>();
        private String query = "";
        private String body = "";
        private @Nullable String user;
        private String remoteAddress = "an unknown address";
        private boolean isSecure;

        private Builder(String method, String path) {
            this.method = requireNonNull(method, "method");
            this.path = requireNonNull(path, "path");
        }

        /** Sets what follows the question mark, still encoded, or null for nothing. */
        public Builder query(@Nullable String encoded) {
            query = requireNonNullElse(encoded, "");
            return this;
        }

        /** Adds one value of a header. Give all that the browser has sent. */
        public Builder header(String name, String value) {
            String separator = name.equalsIgnoreCase("Cookie") ? "; " : ", ";
            headers.merge(name.toLowerCase(Locale.ROOT), value, (first, second) -> first + separator + second);
            return this;
        }

        /** Sets the posted form, as {@code application/x-www-form-urlencoded}. */
        public Builder body(String encoded) {
            body = requireNonNull(encoded, "body");
            return this;
        }

        /** Sets the posted form where the server has decoded it already. The query's parameters may be among these. */
        public Builder form(Map<String, ? extends List<String>> fields) {
            return body(Parameters.of(fields).encode());
        }

        /** Sets who has signed in to the application, or null for nobody. The log of changes names this user. */
        public Builder user(@Nullable String name) {
            user = name;
            return this;
        }

        /** Sets the address that the request came from, which the log of changes gives too. */
        public Builder remoteAddress(String address) {
            remoteAddress = requireNonNull(address, "address");
            return this;
        }

        /** Says whether the request came over HTTPS. If so, the console's cookies are sent over nothing else. */
        public Builder secure(boolean secure) {
            isSecure = secure;
            return this;
        }

        /** Adds a hidden field to each form in the response, such as the application's own CSRF token. */
        public Builder applicationField(String name, String value) {
            applicationFields.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
            return this;
        }

        /** Returns the request. */
        public ConsoleRequest build() {
            return new ConsoleRequest(this);
        }
    }
}
