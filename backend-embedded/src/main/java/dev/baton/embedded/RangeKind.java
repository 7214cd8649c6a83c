package dev.baton.embedded;

import dev.baton.embedded.SortedSet.Member;
import java.util.function.Function;
import java.util.function.Predicate;

/** The three ways to name a range of a sorted set. */
enum RangeKind {
    RANK,
    SCORE,
    LEX;

    /** Checks the bounds now, and returns what finds them in a set. */
    Function<SortedSet, Span> parse(String min, String max) {
        if (this == RANK) {
            long first = Numbers.parseInteger(min);
            long last = Numbers.parseInteger(max);
            return set -> Span.ofIndexes(first, last, set.members().size());
        }
        Predicate<Member> beforeStart = below(min, min.startsWith("("));
        Predicate<Member> beforeEnd = below(max, !max.startsWith("("));
        return set -> {
            int start = set.countLeading(beforeStart);
            return new Span(start, Math.max(start, set.countLeading(beforeEnd)));
        };
    }

    private Predicate<Member> below(String bound, boolean orEqual) {
        if (this == SCORE) {
            String number = bound.startsWith("(") ? bound.substring(1) : bound;
            double score = number.isEmpty() ? 0 : Numbers.parseFloat(number, "ERR min or max is not a float");
            return member -> member.score() < score || (orEqual && member.score() == score);
        } else if (bound.equals("-") || bound.equals("+")) {
            return member -> bound.equals("+");
        } else if (bound.startsWith("(") || bound.startsWith("[")) {
            String name = bound.substring(1);
            return member -> member.name().compareTo(name) < (orEqual ? 1 : 0);
        }
        throw Commands.error("ERR min or max not valid string range item");
    }
}
