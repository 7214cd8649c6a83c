package dev.baton.embedded;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Redis sorted set, as a list in order beside a map of scores. */
final class SortedSet implements Container {
    private record Member(double score, String name) {}

    private static final Comparator<Member> ORDER =
            Comparator.comparingDouble(Member::score).thenComparing(Member::name);

    private final List<Member> ranked = new ArrayList<>();
    private final Map<String, Member> byName = new HashMap<>();

    @Override
    public @Nullable Object run(String command, List<String> args) {
        return switch (command) {
            case "ZADD" -> add(args);
            case "ZREM" -> args.stream().filter(this::remove).count();
            case "ZCARD" -> ranked.size();
            case "ZSCORE" ->
                Optional.ofNullable(byName.get(args.get(0)))
                        .map(SortedSet::scoreOf)
                        .orElse(null);
            case "ZCOUNT" -> between(args).size();
            case "ZREMRANGEBYSCORE" -> take(between(args)).size();
            case "ZRANGE" -> range(args);
            case "ZRANGEBYSCORE" -> rangeByScore(args);
            case "ZPOPMAX" -> {
                int count = Math.min(ranked.size(), args.isEmpty() ? 1 : Integer.parseUnsignedInt(args.get(0)));
                yield texts(Lists.reverse(take(ranked.subList(ranked.size() - count, ranked.size()))), true);
            }
            default -> throw new UnsupportedOperationException();
        };
    }

    @Override
    public boolean isEmpty() {
        return ranked.isEmpty();
    }

    private long add(List<String> args) {
        String option = args.get(0).toUpperCase(Locale.ROOT);
        if (Set.of("XX", "LT", "CH", "INCR").contains(option)) {
            throw new UnsupportedOperationException(option);
        }
        int first = option.equals("NX") || option.equals("GT") ? 1 : 0;
        List<Member> members = Lists.partition(args.subList(first, args.size()), 2).stream()
                .map(pair -> new Member(score(pair.get(0)), pair.get(1)))
                .toList();
        int before = ranked.size();
        for (Member member : members) {
            Member old = byName.get(member.name);
            if (old == null || first == 0 || (option.equals("GT") && member.score > old.score)) {
                remove(member.name);
                byName.put(member.name, member);
                ranked.add(rank(member), member);
            }
        }
        return (long) ranked.size() - before;
    }

    private boolean remove(String name) {
        Member member = byName.remove(name);
        if (member != null) {
            ranked.remove(rank(member));
        }
        return member != null;
    }

    private List<Member> take(List<Member> view) {
        List<Member> taken = List.copyOf(view);
        view.clear();
        taken.forEach(member -> byName.remove(member.name));
        return taken;
    }

    private List<String> range(List<String> args) {
        boolean withScores = args.size() > 2 && args.get(2).equalsIgnoreCase("WITHSCORES");
        Commands.only(args, withScores ? 2 : 1);
        int from = Integer.parseInt(args.get(0));
        int last = Integer.parseInt(args.get(1));
        int start = from < 0 ? Math.max(0, ranked.size() + from) : from;
        int end = Math.min(ranked.size() - 1, last < 0 ? ranked.size() + last : last) + 1;
        return start < end ? texts(ranked.subList(start, end), withScores) : List.of();
    }

    /** Returns a view of the members whose scores are from the first argument to the second. */
    private List<Member> between(List<String> args) {
        int start = edge(args.get(0), args.get(0).startsWith("("));
        return ranked.subList(
                start, Math.max(start, edge(args.get(1), !args.get(1).startsWith("("))));
    }

    /**
     * Returns the rank before or after all members with a score. A name holds bytes, so none has the last character.
     */
    private int edge(String bound, boolean after) {
        return rank(new Member(score(bound.replace("(", "")), after ? String.valueOf(Character.MAX_VALUE) : ""));
    }

    private List<String> rangeByScore(List<String> args) {
        List<Member> members = between(args);
        boolean withScores = false;
        for (int i = 2; i < args.size(); i++) {
            if (args.get(i).equalsIgnoreCase("LIMIT")) {
                members = members.subList(
                        Math.min(members.size(), Integer.parseUnsignedInt(args.get(++i))), members.size());
                int count = Integer.parseInt(args.get(++i));
                members = count < 0 ? members : members.subList(0, Math.min(members.size(), count));
            } else if (args.get(i).equalsIgnoreCase("WITHSCORES")) {
                withScores = true;
            } else {
                throw new UnsupportedOperationException(args.get(i));
            }
        }
        return texts(members, withScores);
    }

    private int rank(Member member) {
        int found = Collections.binarySearch(ranked, member, ORDER);
        return found < 0 ? -found - 1 : found;
    }

    private static double score(String text) {
        return Double.parseDouble(text.replace("inf", "Infinity"));
    }

    private static String scoreOf(Member member) {
        return member.score == (double) (long) member.score
                ? Long.toString((long) member.score)
                : Double.toString(member.score).replace("Infinity", "inf");
    }

    private static List<String> texts(List<Member> members, boolean withScores) {
        return members.stream()
                .flatMap(member -> withScores ? Stream.of(member.name, scoreOf(member)) : Stream.of(member.name))
                .toList();
    }
}
