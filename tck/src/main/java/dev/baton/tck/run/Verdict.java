package dev.baton.tck.run;

import com.google.common.base.Throwables;
import dev.baton.tck.stage.Violation;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * How a trial ended.
 *
 * @param thrown what ended it early, if anything
 */
public record Verdict(Trial trial, Duration took, @Nullable Throwable thrown) {
    /** The three ends. */
    public enum Status {
        /** The rule held. */
        PASSED,
        /** The rule was not tested. */
        SKIPPED,
        /** The rule was broken, or could not be run. */
        FAILED
    }

    /** Returns which end it was. */
    public Status status() {
        if (thrown == null) {
            return Status.PASSED;
        }
        return thrown instanceof TestAbortedException ? Status.SKIPPED : Status.FAILED;
    }

    /** Returns why it was skipped or failed. */
    public String reason() {
        if (thrown == null) {
            return "";
        }
        boolean worded = thrown instanceof AssertionError || thrown instanceof TestAbortedException;
        return (worded ? String.valueOf(thrown.getMessage()) : thrown.toString()).strip();
    }

    /** Returns the stack trace of a failure, with its causes. */
    public String trace() {
        return thrown == null ? "" : Throwables.getStackTraceAsString(thrown);
    }

    List<Violation.Span> timeline() {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof Violation violation) {
                return violation.timeline();
            }
        }
        return List.of();
    }
}
