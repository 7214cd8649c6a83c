package dev.baton.embedded;

import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The {@code SCAN} family. {@code COUNT} is a hint, and everything comes in one page, as a small value's does in Redis. */
final class Scan {
    private Scan() {}

    static List<Object> ofKeys(Store store, Arguments args) {
        readCursor(args);
        return page(args, store.keys(), Stream::of);
    }

    /** {@code entry} gives the items that the reply has for one of a collection's {@code names}. */
    static <C> CommandTable.Handler of(
            CollectionType<C> type,
            Function<C, Collection<String>> names,
            BiFunction<C, String, Stream<String>> entry) {
        return (store, args) -> {
            String key = args.next();
            readCursor(args);
            C collection = type.read(store, key);
            return store.has(key)
                    ? page(args, names.apply(collection), name -> entry.apply(collection, name))
                    : List.of("0", List.of());
        };
    }

    private static void readCursor(Arguments args) {
        Numbers.parseInteger(args.next(), "ERR invalid cursor");
    }

    private static List<Object> page(Arguments args, Collection<String> names, Function<String, Stream<String>> entry) {
        Predicate<String> matches = name -> true;
        while (args.hasNext()) {
            String option = args.nextOption();
            switch (option) {
                case "MATCH" -> matches = Glob.matcher(args.next());
                case "COUNT" -> {
                    if (args.nextInteger() < 1) {
                        throw Arguments.syntaxError();
                    }
                }
                case "TYPE", "NOVALUES" -> throw Commands.lacks(args.command() + " with " + option);
                default -> throw Arguments.syntaxError();
            }
        }
        return List.of("0", names.stream().filter(matches).flatMap(entry).toList());
    }
}
