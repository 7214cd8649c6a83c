package dev.baton.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A command for a server.
 *
 * @param name the command's name, in upper case
 * @param words its arguments
 * @param asking whether {@code ASKING} must go right before it
 */
public record Command(String name, List<byte[]> words, boolean asking) {
    static final Command PING = of("PING");

    static Command of(String... words) {
        return new Command(
                words[0],
                Stream.of(words).skip(1).map(word -> word.getBytes(UTF_8)).toList(),
                false);
    }

    static Command script(String name, String script, List<byte[]> keys, List<byte[]> args) {
        List<byte[]> words = new ArrayList<>(2 + keys.size() + args.size());
        words.add(script.getBytes(UTF_8));
        words.add(Integer.toString(keys.size()).getBytes(UTF_8));
        words.addAll(keys);
        words.addAll(args);
        return new Command(name, words, false);
    }
}
