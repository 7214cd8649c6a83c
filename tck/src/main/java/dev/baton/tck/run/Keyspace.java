package dev.baton.tck.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.baton.spi.Backend;
import dev.baton.spi.Endpoint;
import dev.baton.tck.server.Connection;
import dev.baton.tck.server.Endpoints;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at a server past the backend under test. An embedded server has no other way in than a backend. */
record Keyspace(Endpoint endpoint, String prefix, @Nullable Backend embedded) {
    // A backend's reply is a flat array, so its first item tells nil, one value and a list apart.
    private static final String COMMAND = """
            local reply = redis.call(unpack(ARGV))
            if not reply then return {0} end
            if type(reply) ~= 'table' then return {1, reply} end
            if reply.ok then return {1, reply.ok} end
            table.insert(reply, 1, 2)
            return reply
            """;

    @Nullable
    Object command(String... words) {
        if (embedded == null) {
            return Endpoints.command(endpoint, words);
        }
        List<byte[]> args = Stream.of(words).map(word -> word.getBytes(UTF_8)).toList();
        List<Object> reply = Lists.transform(
                embedded.eval(COMMAND, List.of(args.get(Math.min(1, args.size() - 1))), args)
                        .join(),
                item -> item instanceof byte[] bytes ? new String(bytes, UTF_8) : item);
        return switch (((Long) reply.get(0)).intValue()) {
            case 0 -> null;
            case 1 -> reply.get(1);
            default -> List.copyOf(reply.subList(1, reply.size()));
        };
    }

    Map<String, Long> keys() {
        Map<String, Long> keys = new TreeMap<>();
        if (embedded == null) {
            scan((node, key) -> keys.put(key, (Long) requireNonNull(node.command("PTTL", key))));
        } else {
            for (Object key : (List<?>) requireNonNull(command("KEYS", prefix + "*"))) {
                keys.put((String) key, (Long) requireNonNull(command("PTTL", (String) key)));
            }
        }
        keys.values().removeIf(left -> left == -2);
        // A primary's marker is there for as long as a client is, and belongs to no object.
        keys.keySet().removeIf(key -> key.startsWith(prefix + ":v1:server:"));
        // A limiter's definitions come in the background, at no moment that a rule could count on.
        keys.keySet().removeIf(key -> key.contains("}:#definitions"));
        return keys;
    }

    void erase() {
        scan((node, key) -> node.command("UNLINK", key));
    }

    private void scan(BiConsumer<Connection, String> action) {
        for (InetSocketAddress primary : Endpoints.primaries(endpoint)) {
            try (Connection node = Connection.to(primary, endpoint)) {
                String cursor = "0";
                do {
                    List<?> page = (List<?>)
                            requireNonNull(node.command("SCAN", cursor, "MATCH", prefix + "*", "COUNT", "1000"));
                    cursor = (String) page.get(0);
                    ((List<?>) page.get(1)).forEach(key -> action.accept(node, (String) key));
                } while (!cursor.equals("0"));
            }
        }
    }
}
