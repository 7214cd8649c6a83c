package dev.baton.core.store.redis;

import dev.baton.Page;
import dev.baton.core.call.Reply;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The keys and pages of {@code include/directory.lua}. */
final class DirectoryFormat {
    private DirectoryFormat() {}

    static List<String> keys(String first) {
        return List.of(first, first + "-names", first + "-ends");
    }

    /** Reads a cursor, a count and so many items. */
    static <T> Page<T> readPage(Reply reply, Function<Reply, T> readItem) {
        Optional<String> next = Optional.of(reply.text()).filter(cursor -> !cursor.isEmpty());
        return Page.of(reply.list(reply.number(), readItem), next);
    }
}
