package dev.baton.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;

/**
 * A command for a server.
 *
 * @param name the command's name, in upper case
 * @param words its arguments. Those of a script are the digest or source, the number of keys, and then the keys
 * @param asking whether {@code ASKING} must go right before it
 */
public record Command(String name, List<byte[]> words, boolean asking) {
    /** Where in a script's words its first key is. */
    public static final int FIRST_KEY = 2;

    static final Command PING = of("PING");

    static Command of(String name, String... words) {
        return new Command(
                name, Stream.of(words).map(word -> word.getBytes(UTF_8)).toList(), false);
    }
}
