package dev.baton.tck.history;

/**
 * One call in a history. It took effect, if at all, no earlier than {@code start}, and if it returned, no later than
 * {@code end}.
 *
 * @param start nanoseconds since the history began
 * @param end nanoseconds since the history began
 * @param result what it returned, or the exception that it failed with
 * @param <O> the family's operations
 */
public record Call<O>(int thread, O operation, long start, long end, Outcome outcome, Object result) {
    /** What the caller knows about a call's effect. */
    public enum Outcome {
        /** It happened, once. */
        RETURNED,
        /** It may have happened, once, or may yet. */
        UNKNOWN,
        /** It did not happen. */
        REFUSED
    }

    public boolean returned() {
        return outcome == Outcome.RETURNED;
    }

    public boolean mayHaveHappened() {
        return outcome != Outcome.REFUSED;
    }

    /** Returns the last moment at which this call can have taken effect. */
    public long latest() {
        return outcome == Outcome.UNKNOWN ? Long.MAX_VALUE : end;
    }

    /** Returns whether this call was over before {@code other} began. */
    public boolean precedes(Call<?> other) {
        return latest() < other.start;
    }

    /** Returns the operation and how it ended. */
    public String summary() {
        return operation
                + switch (outcome) {
                    case RETURNED -> " -> " + result;
                    case UNKNOWN -> " may have happened";
                    case REFUSED -> " did not happen";
                };
    }
}
