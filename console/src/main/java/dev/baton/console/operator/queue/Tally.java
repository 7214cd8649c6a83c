package dev.baton.console.operator.queue;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** What became of a change to some chosen messages. */
public record Tally(long changed, List<LeftAlone> leftAlone) {
    private static final int MOST_NAMED = 5;

    /** A message that was not changed. The reason follows its id in a sentence, as {@code is in flight} does. */
    public record LeftAlone(String id, String reason) {}

    public Tally {
        leftAlone = List.copyOf(leftAlone);
    }

    /** Says why the first few were left alone, and how many more were. */
    public String explanation() {
        String named = leftAlone.stream()
                .limit(MOST_NAMED)
                .map(each -> "\"" + each.id + "\" " + each.reason)
                .collect(joining("; "));
        return named + (leftAlone.size() > MOST_NAMED ? "; and " + (leftAlone.size() - MOST_NAMED) + " more" : "");
    }
}
