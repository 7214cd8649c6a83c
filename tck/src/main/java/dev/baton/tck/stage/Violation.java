package dev.baton.tck.stage;

import java.util.List;

/** A broken rule, with the history that shows it. The report draws the history as a timeline. */
public final class Violation extends AssertionError {
    private static final long serialVersionUID = 1L;

    /**
     * One call in a history. Times are nanoseconds from any origin.
     *
     * @param lane who made the call
     * @param label the call and its result, such as {@code add(1) = 7}
     * @param end when it returned, or {@link Long#MAX_VALUE} if its outcome is unknown
     * @param offending whether it is one of the calls that break the rule
     */
    public record Span(String lane, String label, long start, long end, boolean offending) {}

    private final transient List<Span> timeline;

    /** Creates one. */
    public Violation(String message, List<Span> timeline) {
        super(message);
        this.timeline = List.copyOf(timeline);
    }

    /** Returns the history. */
    public List<Span> timeline() {
        return timeline;
    }
}
