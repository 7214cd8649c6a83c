package dev.baton.embedded;

import dev.baton.embedded.Protocol.Status;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** The commands on keys of any type, and on their expiry. */
final class KeyCommands {
    private static final Set<String> CONDITIONS = Set.of("NX", "XX", "GT", "LT");

    private KeyCommands() {}

    static void addTo(CommandTable table) {
        table.atLeast(1, "DEL", KeyCommands::delete);
        table.atLeast(1, "UNLINK", KeyCommands::delete);
        table.atLeast(
                1,
                "EXISTS",
                (store, args) -> args.rest().stream().filter(store::has).count());
        table.exactly(1, "TYPE", (store, args) -> {
            Object value = store.get(args.next(), Object.class);
            return new Status(value == null ? "none" : CollectionType.nameOf(value));
        });
        table.exactly(2, "RENAME", (store, args) -> {
            store.rename(existing(store, args.next()), args.next());
            return Status.OK;
        });
        table.exactly(2, "RENAMENX", KeyCommands::renameIfAbsent);
        table.exactly(0, "DBSIZE", (store, args) -> store.keys().size());
        table.exactly(
                1,
                "KEYS",
                (store, args) ->
                        store.keys().stream().filter(Glob.matcher(args.next())).toList());
        table.atLeast(1, "SCAN", Scan::ofKeys);

        table.exactly(1, "PERSIST", (store, args) -> store.persist(args.next()));
        addExpiry(table, ExpiryUnit.EX, "EXPIRE", "TTL");
        addExpiry(table, ExpiryUnit.PX, "PEXPIRE", "PTTL");
        addExpiry(table, ExpiryUnit.EXAT, "EXPIREAT", "EXPIRETIME");
        addExpiry(table, ExpiryUnit.PXAT, "PEXPIREAT", "PEXPIRETIME");
    }

    static String existing(Store store, String key) {
        if (!store.has(key)) {
            throw Commands.error("ERR no such key");
        }
        return key;
    }

    private static void addExpiry(CommandTable table, ExpiryUnit unit, String setter, String getter) {
        table.atLeast(2, setter, (store, args) -> expire(store, args, unit));
        table.exactly(1, getter, (store, args) -> unit.read(store, args.next()));
    }

    private static long delete(Store store, Arguments args) {
        return args.rest().stream().filter(store::remove).count();
    }

    private static boolean renameIfAbsent(Store store, Arguments args) {
        String from = existing(store, args.next());
        String to = args.next();
        if (store.has(to)) {
            return false;
        }
        store.rename(from, to);
        return true;
    }

    private static boolean expire(Store store, Arguments args, ExpiryUnit unit) {
        String key = args.next();
        String amount = args.next();
        Set<String> conditions = conditions(args);
        long instant = unit.instant(Numbers.parseInteger(amount), store, args);
        long present = ExpiryUnit.PXAT.read(store, key);
        boolean hasExpiry = present >= 0;
        boolean refused = (conditions.contains("NX") && hasExpiry)
                || (conditions.contains("XX") && !hasExpiry)
                || (conditions.contains("GT") && (!hasExpiry || instant <= present))
                || (conditions.contains("LT") && hasExpiry && instant >= present);
        return !refused && store.expireAt(key, instant);
    }

    private static Set<String> conditions(Arguments args) {
        Set<String> conditions = new HashSet<>();
        for (String word : args.rest()) {
            String option = word.toUpperCase(Locale.ROOT);
            if (!CONDITIONS.contains(option)) {
                throw Commands.error("ERR Unsupported option " + word);
            }
            conditions.add(option);
        }
        if (conditions.contains("NX") && conditions.size() > 1) {
            throw Commands.error("ERR NX and XX, GT or LT options at the same time are not compatible");
        } else if (conditions.contains("GT") && conditions.contains("LT")) {
            throw Commands.error("ERR GT and LT options at the same time are not compatible");
        }
        return conditions;
    }
}
