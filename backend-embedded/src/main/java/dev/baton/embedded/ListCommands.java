package dev.baton.embedded;

import static dev.baton.embedded.CollectionType.LIST;

import com.google.common.collect.Lists;
import dev.baton.embedded.Protocol.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands on lists. */
final class ListCommands {
    private enum End {
        LEFT,
        RIGHT;

        static End parse(String option) {
            return switch (option) {
                case "LEFT" -> LEFT;
                case "RIGHT" -> RIGHT;
                default -> throw Arguments.syntaxError();
            };
        }

        /** Returns a view of the list that starts at this end. */
        List<String> view(List<String> list) {
            return this == LEFT ? list : Lists.reverse(list);
        }
    }

    private ListCommands() {}

    static void addTo(CommandTable table) {
        for (End end : End.values()) {
            String letter = end.name().substring(0, 1);
            table.atLeast(2, letter + "PUSH", LIST.command((list, args) -> push(list, end, args.rest())));
            table.atLeast(
                    2,
                    letter + "PUSHX",
                    LIST.command((list, args) -> list.isEmpty() ? 0 : push(list, end, args.rest())));
            table.atLeast(1, letter + "POP", (store, args) -> pop(store, args, end));
        }
        table.exactly(2, "RPOPLPUSH", (store, args) -> move(store, args.next(), args.next(), End.RIGHT, End.LEFT));
        table.exactly(
                4,
                "LMOVE",
                (store, args) -> move(
                        store, args.next(), args.next(), End.parse(args.nextOption()), End.parse(args.nextOption())));

        table.exactly(1, "LLEN", LIST.command((list, args) -> list.size()));
        table.exactly(2, "LINDEX", LIST.command((list, args) -> {
            int position = list.isEmpty() ? -1 : position(list, args.nextInteger());
            return position < 0 ? null : list.get(position);
        }));
        table.atLeast(2, "LPOS", LIST.command(ListCommands::find));
        table.exactly(3, "LRANGE", (store, args) -> range(store, args.next(), args));

        table.exactly(3, "LSET", ListCommands::set);
        table.exactly(4, "LINSERT", ListCommands::insert);
        table.exactly(3, "LREM", ListCommands::remove);
        table.exactly(3, "LTRIM", ListCommands::trim);
    }

    private static int push(List<String> list, End end, List<String> items) {
        items.forEach(item -> end.view(list).add(0, item));
        return list.size();
    }

    private static @Nullable Object pop(Store store, Arguments args, End end) {
        String key = args.next();
        if (args.remaining() > 1) {
            throw args.wrongNumber();
        }
        boolean counted = args.hasNext();
        long count = counted ? args.nextCount() : 1;
        return LIST.update(store, key, list -> {
            if (list.isEmpty()) {
                return null;
            }
            List<String> view = end.view(list).subList(0, (int) Math.min(count, list.size()));
            List<String> popped = List.copyOf(view);
            view.clear();
            return counted ? popped : popped.get(0);
        });
    }

    private static @Nullable Object move(Store store, String source, String target, End from, End to) {
        return LIST.update(store, source, list -> {
            if (list.isEmpty()) {
                return null;
            }
            return LIST.update(store, target, other -> {
                String item = from.view(list).remove(0);
                to.view(other).add(0, item);
                return item;
            });
        });
    }

    /** Returns -1 for an index outside the list. */
    private static int position(List<String> list, long index) {
        long position = index < 0 ? list.size() + index : index;
        return position >= 0 && position < list.size() ? (int) position : -1;
    }

    private static @Nullable Integer find(List<String> list, Arguments args) {
        int position = list.indexOf(args.next());
        if (args.hasNext()) {
            throw Commands.lacks("LPOS with " + args.next());
        }
        return position < 0 ? null : position;
    }

    private static List<String> range(Store store, String key, Arguments args) {
        long first = args.nextInteger();
        long last = args.nextInteger();
        List<String> list = LIST.read(store, key);
        return List.copyOf(Span.ofIndexes(first, last, list.size()).of(list));
    }

    private static Status set(Store store, Arguments args) {
        List<String> list = LIST.read(store, KeyCommands.existing(store, args.next()));
        int position = position(list, args.nextInteger());
        if (position < 0) {
            throw Commands.error("ERR index out of range");
        }
        list.set(position, args.next());
        return Status.OK;
    }

    private static int insert(Store store, Arguments args) {
        String key = args.next();
        boolean after = args.skip("AFTER");
        if (!after && !args.skip("BEFORE")) {
            throw Arguments.syntaxError();
        }
        List<String> list = LIST.read(store, key);
        int pivot = list.indexOf(args.next());
        if (pivot < 0) {
            return list.isEmpty() ? 0 : -1;
        }
        list.add(after ? pivot + 1 : pivot, args.next());
        return list.size();
    }

    /** A count of 0 removes every match, and a negative one starts at the right. */
    private static @Nullable Object remove(Store store, Arguments args) {
        String key = args.next();
        long count = args.nextInteger();
        String item = args.next();
        return LIST.update(store, key, list -> {
            List<String> view = (count < 0 ? End.RIGHT : End.LEFT).view(list);
            long removed = 0;
            while ((count == 0 || removed != Math.abs(count)) && view.remove(item)) {
                removed++;
            }
            return removed;
        });
    }

    private static @Nullable Object trim(Store store, Arguments args) {
        String key = args.next();
        List<String> kept = range(store, key, args);
        return LIST.update(store, key, list -> {
            list.clear();
            list.addAll(kept);
            return Status.OK;
        });
    }
}
