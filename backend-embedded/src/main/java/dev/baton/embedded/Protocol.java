package dev.baton.embedded;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a script sees a command's reply. It starts with RESP2, and chooses with {@code redis.setresp}. */
enum Protocol {
    RESP2,
    RESP3;

    /** A reply such as {@code OK}, which is no string. */
    record Status(String text) {
        static final Status OK = new Status("OK");
    }

    /** Members with their scores. */
    record Scored(List<SortedSet.Member> members) {}

    /**
     * Takes null, an integer, a boolean for 1 or 0, a {@code Double}, a string, a list, a set, a map, a {@link Status} or
     * a {@link Scored}. Returns what Lua gets, with a map for a table that has named fields.
     */
    @Nullable
    Object toLua(@Nullable Object reply) {
        if (reply == null) {
            return this == RESP2 ? false : null;
        } else if (reply instanceof Boolean yes) {
            return yes ? 1 : 0;
        } else if (reply instanceof Status status) {
            return Map.of("ok", status.text);
        } else if (reply instanceof Double score) {
            return this == RESP2 ? Numbers.formatScore(score) : Map.of("double", score);
        } else if (reply instanceof Set<?> members) {
            return this == RESP2 ? List.copyOf(members) : Map.of("set", Maps.toMap(members, member -> true));
        } else if (reply instanceof Map<?, ?> fields) {
            return this == RESP2
                    ? flat(fields.entrySet().stream().map(field -> List.of(field.getKey(), field.getValue())))
                    : Map.of("map", fields);
        } else if (reply instanceof Scored scored) {
            Stream<List<?>> pairs = scored.members.stream().map(member -> List.of(member.name(), member.score()));
            return toLua(this == RESP2 ? flat(pairs) : pairs.toList());
        } else if (reply instanceof List<?> items) {
            List<@Nullable Object> converted = new ArrayList<>();
            items.forEach(item -> converted.add(toLua(item)));
            return converted;
        }
        return reply;
    }

    private static List<?> flat(Stream<List<?>> pairs) {
        return pairs.flatMap(List::stream).toList();
    }
}
