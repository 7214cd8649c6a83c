package dev.baton.console.html;

import dev.baton.console.http.Parameters;
import java.util.List;
import java.util.Optional;

/**
 * The address of a page or an action. Its path is one word, and all else is in the query. So every link can be relative,
 * and holds wherever the console is mounted and whatever a proxy does to its path.
 *
 * @param path empty for the first page
 */
public record Link(String path, Parameters parameters) {
    public static Link to(String path) {
        return new Link(path, Parameters.NONE);
    }

    /** Returns a copy in which a parameter has this value, as text. */
    public Link with(String name, Object value) {
        return withAll(name, List.of(value.toString()));
    }

    /** Returns a copy in which a parameter has this value, or is left out. */
    public Link with(String name, Optional<?> value) {
        return withAll(name, value.map(Object::toString).stream().toList());
    }

    public Link withAll(String name, List<String> values) {
        return new Link(path, parameters.with(name, values));
    }

    public Link without(String name) {
        return withAll(name, List.of());
    }

    public String href() {
        String query = parameters.encode();
        return "./" + path + (query.isEmpty() ? "" : "?" + query);
    }
}
