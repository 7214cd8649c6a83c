package dev.baton.console.operator.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.UnavailableException;
import dev.baton.spi.Administrator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** One server, which takes plain commands. They block, and a failure is an {@link UnavailableException}. */
public record Node(String name, Administrator admin) {
    /** Returns the primaries that a backend reaches. */
    public static List<Node> primariesOf(Administrator admin) {
        return await("the primaries", admin.primaries()).stream()
                .map(name -> new Node(name, admin))
                .toList();
    }

    public List<Object> command(String... words) {
        return await(name, admin.command(name, List.of(words)));
    }

    String text(String... words) {
        return asText(command(words).get(0));
    }

    /** Returns an item of a reply as text. */
    public static String asText(Object item) {
        return item instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(item);
    }

    static <T> T await(String where, CompletableFuture<T> reply) {
        try {
            return reply.join();
        } catch (CompletionException e) {
            throw new UnavailableException(
                    where + ": " + requireNonNull(e.getCause()).getMessage(), e);
        }
    }
}
