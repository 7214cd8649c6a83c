package dev.baton.embedded;

import static dev.baton.embedded.CollectionType.SET;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands on sets. Where Redis picks members at random, this takes the oldest, so that a test repeats. */
final class SetCommands {
    private SetCommands() {}

    static void addTo(CommandTable table) {
        table.atLeast(
                2,
                "SADD",
                SET.command((set, args) -> args.rest().stream().filter(set::add).count()));
        table.atLeast(
                2,
                "SREM",
                SET.command(
                        (set, args) -> args.rest().stream().filter(set::remove).count()));
        table.atLeast(1, "SPOP", SetCommands::pop);
        table.exactly(3, "SMOVE", SetCommands::move);

        table.exactly(1, "SCARD", SET.command((set, args) -> set.size()));
        table.exactly(1, "SMEMBERS", SET.command((set, args) -> set));
        table.exactly(2, "SISMEMBER", SET.command((set, args) -> set.contains(args.next())));
        table.atLeast(
                2,
                "SMISMEMBER",
                SET.command(
                        (set, args) -> args.rest().stream().map(set::contains).toList()));
        table.atLeast(1, "SRANDMEMBER", SetCommands::sample);
        table.atLeast(2, "SSCAN", Scan.of(SET, set -> set, (set, member) -> Stream.of(member)));

        addCombination(table, "SUNION", Set::addAll);
        addCombination(table, "SINTER", Set::retainAll);
        addCombination(table, "SDIFF", Set::removeAll);
    }

    private static void addCombination(CommandTable table, String name, BiConsumer<Set<String>, Set<String>> step) {
        table.atLeast(1, name, (store, args) -> combine(store, args, step));
        table.atLeast(2, name + "STORE", (store, args) -> {
            String target = args.next();
            Set<String> result = combine(store, args, step);
            store.remove(target);
            SET.update(store, target, set -> set.addAll(result));
            return result.size();
        });
    }

    private static Set<String> combine(Store store, Arguments args, BiConsumer<Set<String>, Set<String>> step) {
        Set<String> result = new LinkedHashSet<>(SET.read(store, args.next()));
        args.rest().forEach(key -> step.accept(result, SET.read(store, key)));
        return result;
    }

    private static @Nullable Object pop(Store store, Arguments args) {
        String key = args.next();
        boolean counted = hasOnlyCount(args);
        long count = counted ? args.nextCount() : 1;
        return SET.update(store, key, set -> {
            Set<String> popped = new LinkedHashSet<>(set.stream().limit(count).toList());
            popped.forEach(set::remove);
            return counted ? popped : Iterables.getFirst(popped, null);
        });
    }

    /** A negative count allows a member to come more than once. */
    private static @Nullable Object sample(Store store, Arguments args) {
        String key = args.next();
        if (!hasOnlyCount(args)) {
            return Iterables.getFirst(SET.read(store, key), null);
        }
        long count = args.nextInteger();
        Set<String> set = SET.read(store, key);
        Iterable<String> members = count < 0 ? Iterables.cycle(set) : set;
        return List.of(Iterables.toArray(Iterables.limit(members, Ints.saturatedCast(Math.abs(count))), String.class));
    }

    private static boolean hasOnlyCount(Arguments args) {
        if (args.remaining() > 1) {
            throw Arguments.syntaxError();
        }
        return args.hasNext();
    }

    private static @Nullable Object move(Store store, Arguments args) {
        String source = args.next();
        String target = args.next();
        String member = args.next();
        if (!store.has(source)) {
            return false;
        }
        return SET.update(
                store,
                source,
                from -> SET.update(store, target, to -> {
                    boolean found = from.remove(member);
                    if (found) {
                        to.add(member);
                    }
                    return found;
                }));
    }
}
