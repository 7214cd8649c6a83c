package dev.baton.embedded;

import static dev.baton.embedded.CollectionType.HASH;

import dev.baton.embedded.Protocol.Status;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands on hashes. */
final class HashCommands {
    private HashCommands() {}

    static void addTo(CommandTable table) {
        table.exactly(2, "HGET", HASH.command((hash, args) -> hash.get(args.next())));
        table.atLeast(
                2,
                "HMGET",
                HASH.command((hash, args) -> args.rest().stream().map(hash::get).toList()));
        table.exactly(2, "HEXISTS", HASH.command((hash, args) -> hash.containsKey(args.next())));
        table.exactly(
                2,
                "HSTRLEN",
                HASH.command((hash, args) -> hash.getOrDefault(args.next(), "").length()));
        table.exactly(1, "HLEN", HASH.command((hash, args) -> hash.size()));
        table.exactly(1, "HGETALL", HASH.command((hash, args) -> hash));
        table.exactly(1, "HKEYS", HASH.command((hash, args) -> List.copyOf(hash.keySet())));
        table.exactly(1, "HVALS", HASH.command((hash, args) -> List.copyOf(hash.values())));
        table.atLeast(2, "HSCAN", Scan.of(HASH, Map::keySet, (hash, field) -> Stream.of(field, hash.get(field))));

        table.atLeast(3, "HSET", HashCommands::set);
        table.atLeast(3, "HMSET", (store, args) -> {
            set(store, args);
            return Status.OK;
        });
        table.exactly(3, "HSETNX", HASH.command((hash, args) -> hash.putIfAbsent(args.next(), args.next()) == null));
        table.atLeast(
                2,
                "HDEL",
                HASH.command((hash, args) -> args.rest().stream()
                        .filter(field -> hash.remove(field) != null)
                        .count()));
        table.exactly(3, "HINCRBY", HashCommands::increment);
        table.exactly(3, "HINCRBYFLOAT", HashCommands::incrementFloat);
    }

    private static @Nullable Object set(Store store, Arguments args) {
        String key = args.next();
        List<List<String>> pairs = StringCommands.pairs(args);
        return HASH.update(
                store,
                key,
                hash -> pairs.stream()
                        .filter(pair -> hash.put(pair.get(0), pair.get(1)) == null)
                        .count());
    }

    private static @Nullable Object increment(Store store, Arguments args) {
        String key = args.next();
        String field = args.next();
        long increment = args.nextInteger();
        return HASH.update(store, key, hash -> {
            long value = Numbers.parseInteger(hash.getOrDefault(field, "0"), "ERR hash value is not an integer");
            long sum = Numbers.add(value, increment);
            hash.put(field, Long.toString(sum));
            return sum;
        });
    }

    private static @Nullable Object incrementFloat(Store store, Arguments args) {
        String key = args.next();
        String field = args.next();
        String increment = args.next();
        if (Double.isInfinite(Numbers.parseFloat(increment))) {
            throw Commands.error("ERR value is NaN or Infinity");
        }
        return HASH.update(store, key, hash -> {
            String value = hash.getOrDefault(field, "0");
            Numbers.parseFloat(value, "ERR hash value is not a float");
            String sum = Numbers.addFloats(value, increment);
            hash.put(field, sum);
            return sum;
        });
    }
}
