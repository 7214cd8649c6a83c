package dev.baton.embedded;

import static dev.baton.embedded.CollectionType.SORTED_SET;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.baton.embedded.SortedSet.Member;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands on sorted sets. */
final class SortedSetCommands {
    private static final List<String> ADD_OPTIONS = List.of("NX", "XX", "GT", "LT", "CH", "INCR");

    private SortedSetCommands() {}

    static void addTo(CommandTable table) {
        table.atLeast(3, "ZADD", (store, args) -> add(store, args, new HashSet<>()));
        table.exactly(3, "ZINCRBY", (store, args) -> add(store, args, new HashSet<>(Set.of("INCR"))));
        table.atLeast(
                2,
                "ZREM",
                SORTED_SET.command(
                        (set, args) -> args.rest().stream().filter(set::remove).count()));
        table.atLeast(1, "ZPOPMIN", (store, args) -> pop(store, args, false));
        table.atLeast(1, "ZPOPMAX", (store, args) -> pop(store, args, true));

        table.exactly(
                1, "ZCARD", SORTED_SET.command((set, args) -> set.members().size()));
        table.exactly(2, "ZSCORE", SORTED_SET.command((set, args) -> set.score(args.next())));
        table.atLeast(
                2,
                "ZMSCORE",
                SORTED_SET.command(
                        (set, args) -> args.rest().stream().map(set::score).toList()));
        table.exactly(2, "ZRANK", SORTED_SET.command((set, args) -> set.rank(args.next())));
        table.exactly(2, "ZREVRANK", SORTED_SET.command((set, args) -> {
            Integer rank = set.rank(args.next());
            return rank == null ? null : set.members().size() - 1 - rank;
        }));
        table.atLeast(
                2,
                "ZSCAN",
                Scan.of(
                        SORTED_SET,
                        set -> Lists.transform(set.members(), Member::name),
                        (set, name) -> Stream.of(name, Numbers.formatScore(requireNonNull(set.score(name))))));

        table.exactly(3, "ZCOUNT", onRange(RangeKind.SCORE, (set, span) -> span.end() - span.start()));
        table.exactly(3, "ZLEXCOUNT", onRange(RangeKind.LEX, (set, span) -> span.end() - span.start()));
        for (RangeKind kind : RangeKind.values()) {
            table.exactly(
                    3,
                    "ZREMRANGEBY" + kind,
                    onRange(kind, (set, span) -> set.remove(span).size()));
        }
        addQuery(table, "ZRANGE", null, null);
        addQuery(table, "ZREVRANGE", RangeKind.RANK, true);
        addQuery(table, "ZRANGEBYSCORE", RangeKind.SCORE, false);
        addQuery(table, "ZREVRANGEBYSCORE", RangeKind.SCORE, true);
        addQuery(table, "ZRANGEBYLEX", RangeKind.LEX, false);
        addQuery(table, "ZREVRANGEBYLEX", RangeKind.LEX, true);
    }

    private static void addQuery(
            CommandTable table, String name, @Nullable RangeKind kind, @Nullable Boolean reversed) {
        table.atLeast(3, name, (store, args) -> new RangeQuery(kind, reversed).run(store, args));
    }

    private static CommandTable.Handler onRange(RangeKind kind, BiFunction<SortedSet, Span, Integer> action) {
        return (store, args) -> {
            String key = args.next();
            Function<SortedSet, Span> range = kind.parse(args.next(), args.next());
            return SORTED_SET.update(store, key, set -> action.apply(set, range.apply(set)));
        };
    }

    private static @Nullable Object add(Store store, Arguments args, Set<String> options) {
        String key = args.next();
        while (args.hasNext() && ADD_OPTIONS.contains(args.peekOption())) {
            options.add(args.nextOption());
        }
        checkAdd(options, args.remaining());
        List<Member> members = Lists.partition(args.rest(), 2).stream()
                .map(pair -> new Member(Numbers.parseFloat(pair.get(0)), pair.get(1)))
                .toList();
        return SORTED_SET.update(store, key, set -> {
            if (options.contains("INCR")) {
                return addOne(set, members.get(0), options);
            }
            int counted = 0;
            for (Member member : members) {
                Double before = set.score(member.name());
                Double after = addOne(set, member, options);
                if (after != null && (before == null || (options.contains("CH") && after.doubleValue() != before))) {
                    counted++;
                }
            }
            return counted;
        });
    }

    private static void checkAdd(Set<String> options, int words) {
        if (words == 0 || words % 2 != 0) {
            throw Arguments.syntaxError();
        } else if (options.contains("NX") && options.contains("XX")) {
            throw Commands.error("ERR XX and NX options at the same time are not compatible");
        } else if (Stream.of("GT", "LT", "NX").filter(options::contains).count() > 1) {
            throw Commands.error("ERR GT, LT, and/or NX options at the same time are not compatible");
        } else if (options.contains("INCR") && words > 2) {
            throw Commands.error("ERR INCR option supports a single increment-element pair");
        }
    }

    /** Returns the new score, or null if an option forbids it. */
    private static @Nullable Double addOne(SortedSet set, Member member, Set<String> options) {
        Double before = set.score(member.name());
        if (options.contains(before == null ? "XX" : "NX")) {
            return null;
        }
        double score = before != null && options.contains("INCR") ? before + member.score() : member.score();
        if (Double.isNaN(score)) {
            throw Commands.error("ERR resulting score is not a number (NaN)");
        } else if (before != null
                && ((options.contains("GT") && score <= before) || (options.contains("LT") && score >= before))) {
            return null;
        }
        set.put(member.name(), score);
        return score;
    }

    private static @Nullable Object pop(Store store, Arguments args, boolean highest) {
        String key = args.next();
        if (args.remaining() > 1) {
            throw Arguments.syntaxError();
        }
        boolean counted = args.hasNext();
        long wanted = counted ? args.nextCount() : 1;
        return SORTED_SET.update(store, key, set -> {
            int size = set.members().size();
            int count = (int) Math.min(wanted, size);
            List<Member> popped =
                    highest ? Lists.reverse(set.remove(new Span(size - count, size))) : set.remove(new Span(0, count));
            return counted || popped.isEmpty()
                    ? new Protocol.Scored(popped)
                    : List.of(popped.get(0).name(), popped.get(0).score());
        });
    }
}
