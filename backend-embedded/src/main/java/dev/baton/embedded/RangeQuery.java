package dev.baton.embedded;

import static dev.baton.embedded.CollectionType.SORTED_SET;

import com.google.common.collect.Lists;
import dev.baton.embedded.SortedSet.Member;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call of {@code ZRANGE}, or of an older command that has some of its options in its name. */
final class RangeQuery {
    private static final long NO_LIMIT = -1;

    private @Nullable RangeKind kind;
    private @Nullable Boolean reversed;
    private boolean withScores;
    private long offset;
    private long count = NO_LIMIT;

    /** Null leaves the choice to the options. */
    RangeQuery(@Nullable RangeKind kind, @Nullable Boolean reversed) {
        this.kind = kind;
        this.reversed = reversed;
    }

    Object run(Store store, Arguments args) {
        String key = args.next();
        String from = args.next();
        String to = args.next();
        RangeKind by = readOptions(args);
        boolean backwards = Boolean.TRUE.equals(reversed);
        // Backwards, ranks count from the highest member, and other bounds are given highest first.
        Function<SortedSet, Span> range = backwards && by != RangeKind.RANK ? by.parse(to, from) : by.parse(from, to);
        SortedSet set = SORTED_SET.read(store, key);
        Span span = range.apply(set);
        List<Member> members;
        if (by == RangeKind.RANK) {
            members = span.of(backwards ? Lists.reverse(set.members()) : set.members());
        } else {
            members = limit(backwards ? Lists.reverse(span.of(set.members())) : span.of(set.members()));
        }
        return withScores
                ? new Protocol.Scored(members)
                : members.stream().map(Member::name).toList();
    }

    private RangeKind readOptions(Arguments args) {
        while (args.hasNext()) {
            if (args.skip("WITHSCORES")) {
                withScores = true;
            } else if (args.remaining() > 2 && args.skip("LIMIT")) {
                offset = args.nextInteger();
                count = args.nextInteger();
            } else if (reversed == null && args.skip("REV")) {
                reversed = true;
            } else if (kind == null && args.skip("BYSCORE")) {
                kind = RangeKind.SCORE;
            } else if (kind == null && args.skip("BYLEX")) {
                kind = RangeKind.LEX;
            } else {
                throw Arguments.syntaxError();
            }
        }
        RangeKind by = kind == null ? RangeKind.RANK : kind;
        if (count != NO_LIMIT && by == RangeKind.RANK) {
            throw Commands.error(
                    "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
        } else if (withScores && by == RangeKind.LEX) {
            throw Commands.error("ERR syntax error, WITHSCORES not supported in combination with BYLEX");
        }
        return by;
    }

    private List<Member> limit(List<Member> members) {
        if (offset < 0 || offset >= members.size()) {
            return List.of();
        }
        List<Member> rest = members.subList((int) offset, members.size());
        return count < 0 ? rest : rest.subList(0, (int) Math.min(count, rest.size()));
    }
}
