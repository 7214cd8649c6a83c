package dev.baton.embedded;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.baton.embedded.Protocol.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands on strings, and on the numbers that they hold. */
final class StringCommands {
    private static final int LONGEST = 512 << 20;

    private StringCommands() {}

    static void addTo(CommandTable table) {
        table.exactly(1, "GET", (store, args) -> store.get(args.next(), String.class));
        table.atLeast(
                1,
                "MGET",
                (store, args) -> args.rest().stream()
                        .map(key -> store.get(key, Object.class) instanceof String text ? text : null)
                        .toList());
        table.exactly(1, "GETDEL", StringCommands::getAndDelete);
        table.atLeast(1, "GETEX", StringCommands::getAndExpire);
        table.exactly(2, "GETSET", StringCommands::getAndSet);

        table.atLeast(2, "SET", StringCommands::set);
        table.exactly(3, "SETEX", (store, args) -> setExpiring(store, args, ExpiryUnit.EX));
        table.exactly(3, "PSETEX", (store, args) -> setExpiring(store, args, ExpiryUnit.PX));
        table.exactly(2, "SETNX", StringCommands::setAllIfAbsent);
        table.atLeast(2, "MSETNX", StringCommands::setAllIfAbsent);
        table.atLeast(2, "MSET", (store, args) -> {
            pairs(args).forEach(pair -> store.replace(pair.get(0), pair.get(1)));
            return Status.OK;
        });

        table.exactly(1, "INCR", (store, args) -> increment(store, args.next(), 1));
        table.exactly(1, "DECR", (store, args) -> increment(store, args.next(), -1));
        table.exactly(2, "INCRBY", (store, args) -> increment(store, args.next(), args.nextInteger()));
        table.exactly(2, "DECRBY", (store, args) -> increment(store, args.next(), negate(args.nextInteger())));
        table.exactly(2, "INCRBYFLOAT", (store, args) -> {
            String key = args.next();
            return put(store, key, Numbers.addFloats(valueOr("0", store, key), args.next()));
        });

        table.exactly(
                1, "STRLEN", (store, args) -> valueOr("", store, args.next()).length());
        table.exactly(2, "APPEND", (store, args) -> {
            String key = args.next();
            return put(store, key, valueOr("", store, key) + args.next()).length();
        });
        table.exactly(3, "GETRANGE", StringCommands::getRange);
        table.exactly(3, "SETRANGE", StringCommands::setRange);
    }

    static List<List<String>> pairs(Arguments args) {
        if (args.remaining() % 2 != 0) {
            throw args.wrongNumber();
        }
        return Lists.partition(args.rest(), 2);
    }

    private static @Nullable Object set(Store store, Arguments args) {
        String key = args.next();
        String value = args.next();
        SetOptions options = SetOptions.ofSet(args);
        Long expiry = options.expiry(store, args);
        String before = options.has("GET") ? store.get(key, String.class) : null;
        boolean allowed = !options.has(store.has(key) ? "NX" : "XX");
        if (allowed) {
            if (!options.has("KEEPTTL")) {
                store.persist(key);
            }
            store.put(key, value);
            if (expiry != null) {
                store.expireAt(key, expiry);
            }
        }
        return allowed && !options.has("GET") ? Status.OK : before;
    }

    private static Status setExpiring(Store store, Arguments args, ExpiryUnit unit) {
        String key = args.next();
        long expiry = unit.positiveInstant(args.next(), store, args);
        store.put(key, args.next());
        store.expireAt(key, expiry);
        return Status.OK;
    }

    private static boolean setAllIfAbsent(Store store, Arguments args) {
        List<List<String>> pairs = pairs(args);
        boolean absent = pairs.stream().noneMatch(pair -> store.has(pair.get(0)));
        if (absent) {
            pairs.forEach(pair -> store.put(pair.get(0), pair.get(1)));
        }
        return absent;
    }

    private static @Nullable String getAndDelete(Store store, Arguments args) {
        String key = args.next();
        String value = store.get(key, String.class);
        store.remove(key);
        return value;
    }

    private static @Nullable String getAndSet(Store store, Arguments args) {
        String key = args.next();
        String value = store.get(key, String.class);
        store.replace(key, args.next());
        return value;
    }

    private static @Nullable String getAndExpire(Store store, Arguments args) {
        String key = args.next();
        SetOptions options = SetOptions.ofGetEx(args);
        String value = store.get(key, String.class);
        Long expiry = value == null ? null : options.expiry(store, args);
        if (expiry != null) {
            store.expireAt(key, expiry);
        } else if (options.has("PERSIST")) {
            store.persist(key);
        }
        return value;
    }

    private static long increment(Store store, String key, long increment) {
        long sum = Numbers.add(Numbers.parseInteger(valueOr("0", store, key)), increment);
        store.put(key, Long.toString(sum));
        return sum;
    }

    private static long negate(long decrement) {
        if (decrement == Long.MIN_VALUE) {
            throw Commands.error("ERR decrement would overflow");
        }
        return -decrement;
    }

    /** Unlike in a list, a last index before the start counts as the first position. */
    private static String getRange(Store store, Arguments args) {
        String key = args.next();
        long first = args.nextInteger();
        long last = args.nextInteger();
        String value = valueOr("", store, key);
        if (last < first && first < 0) {
            return "";
        }
        Span span = Span.ofIndexes(first, Math.max(last, -value.length()), value.length());
        return value.substring(span.start(), span.end());
    }

    private static int setRange(Store store, Arguments args) {
        String key = args.next();
        long offset = args.nextInteger();
        String part = args.next();
        if (offset < 0) {
            throw Commands.error("ERR offset is out of range");
        }
        String value = valueOr("", store, key);
        if (part.isEmpty()) {
            return value.length();
        } else if (offset > LONGEST - part.length()) {
            throw Commands.error("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
        }
        int end = (int) offset + part.length();
        StringBuilder changed = new StringBuilder(Strings.padEnd(value, end, '\0')).replace((int) offset, end, part);
        return put(store, key, changed.toString()).length();
    }

    private static String valueOr(String absent, Store store, String key) {
        return requireNonNullElse(store.get(key, String.class), absent);
    }

    private static String put(Store store, String key, String value) {
        store.put(key, value);
        return value;
    }
}
