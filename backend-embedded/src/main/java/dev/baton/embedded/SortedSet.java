package dev.baton.embedded;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A Redis sorted set, as a list in order beside a map of scores. */
final class SortedSet {
    record Member(double score, String name) {}

    private static final Comparator<Member> ORDER =
            Comparator.comparingDouble(Member::score).thenComparing(Member::name);

    private final List<Member> ranked = new ArrayList<>();
    private final Map<String, Member> byName = new HashMap<>();

    boolean isEmpty() {
        return ranked.isEmpty();
    }

    /** Returns a view, lowest score first. */
    List<Member> members() {
        return Collections.unmodifiableList(ranked);
    }

    @Nullable
    Double score(String name) {
        Member member = byName.get(name);
        return member == null ? null : member.score;
    }

    @Nullable
    Integer rank(String name) {
        Member member = byName.get(name);
        return member == null ? null : position(member);
    }

    void put(String name, double score) {
        remove(name);
        // Adding zero turns -0.0, which Java sorts apart, into 0.0.
        Member member = new Member(score + 0.0, name);
        byName.put(name, member);
        ranked.add(position(member), member);
    }

    boolean remove(String name) {
        Member member = byName.remove(name);
        if (member != null) {
            ranked.remove(position(member));
        }
        return member != null;
    }

    List<Member> remove(Span span) {
        List<Member> removed = List.copyOf(span.of(ranked));
        span.of(ranked).clear();
        removed.forEach(member -> byName.remove(member.name));
        return removed;
    }

    /** Returns how many members pass a test that, in their order, holds up to some point and not after it. */
    int countLeading(Predicate<Member> test) {
        int low = 0;
        int high = ranked.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(ranked.get(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int position(Member member) {
        return countLeading(other -> ORDER.compare(other, member) < 0);
    }
}
