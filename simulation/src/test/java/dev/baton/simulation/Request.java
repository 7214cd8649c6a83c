package dev.baton.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.lua.Script;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A script call on its way.
 *
 * @param source null for {@code EVALSHA}
 */
record Request(
        SimulatedBackend from, String digest, @Nullable String source, List<byte[]> keys, List<byte[]> args) {
    private static final Map<String, String> OPERATIONS =
            Stream.of(Script.values()).collect(Collectors.toMap(Script::digest, Script::operation));

    String operation() {
        return OPERATIONS.getOrDefault(digest, "a user's script");
    }

    /** Returns values of a request or reply as one line. */
    static String show(List<?> values) {
        return values.stream()
                .map(value -> value instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : value.toString())
                // A handler's stack goes on into whatever runs the simulation, so it is no part of the trace.
                .map(text -> text.replaceFirst("(?s)\n\tat .*", ""))
                .map(text -> text.replace("baton:v1:", "").replaceAll("[^ -~]+", "_"))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    @Override
    public String toString() {
        return from.client() + " " + operation() + " " + show(keys) + " " + show(args);
    }
}
