package dev.baton.embedded;

import com.google.common.collect.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Redis hash. */
final class Hash implements Container {
    private final Map<String, String> fields = new LinkedHashMap<>();

    @Override
    public @Nullable Object run(String command, List<String> args) {
        return switch (command) {
            case "HGET" -> fields.get(args.get(0));
            case "HMGET" -> args.stream().map(fields::get).toList();
            case "HEXISTS" -> fields.containsKey(args.get(0)) ? 1 : 0;
            case "HSTRLEN" -> fields.getOrDefault(args.get(0), "").length();
            case "HLEN" -> fields.size();
            case "HSET" ->
                Lists.partition(args, 2).stream()
                        .filter(pair -> fields.put(pair.get(0), pair.get(1)) == null)
                        .count();
            case "HINCRBY" -> {
                long sum = Math.addExact(
                        Long.parseLong(fields.getOrDefault(args.get(0), "0")), Long.parseLong(args.get(1)));
                fields.put(args.get(0), Long.toString(sum));
                yield sum;
            }
            case "HDEL" ->
                args.stream().filter(field -> fields.remove(field) != null).count();
            case "HGETALL" -> all();
            // COUNT is a hint, and Redis too returns a small hash in one page.
            case "HSCAN" -> {
                if (args.size() > 1 && !(args.size() == 3 && args.get(1).equalsIgnoreCase("COUNT"))) {
                    throw new UnsupportedOperationException("any option but COUNT");
                }
                yield List.of("0", all());
            }
            default -> throw new UnsupportedOperationException();
        };
    }

    @Override
    public boolean isEmpty() {
        return fields.isEmpty();
    }

    private List<String> all() {
        return fields.entrySet().stream()
                .flatMap(field -> Stream.of(field.getKey(), field.getValue()))
                .toList();
    }
}
