package dev.baton.core.queue;

import static java.util.Objects.requireNonNull;

import java.util.Optional;

/**
 * Why an attempt has failed, as the one text that a message keeps: a reason, and perhaps a separator and a stack trace.
 * Being one text, the two are replaced and removed together, also by a release that knows nothing of stack traces.
 *
 * <p>The stack trace is what follows the last separator. So a reason may have separators of its own.
 */
final class FailureText {
    static final int LONGEST_REASON = 1000;

    /** ASCII's record separator. The scripts know it too. */
    private static final char SEPARATOR = '\u001e';

    private FailureText() {}

    /** Returns the text for a reason that the application gives. */
    static String of(String reason) {
        return join(requireNonNull(reason, "reason"), "");
    }

    /** Returns the text for an exception, whatever its methods do. */
    static String of(Throwable failure) {
        return of(StackTraces.describe(requireNonNull(failure, "failure")), failure);
    }

    /** As {@link #of(Throwable)}, with a reason in place of the exception's own description. */
    static String of(String reason, Throwable failure) {
        return join(reason, StackTraces.print(failure).replace(SEPARATOR, ' '));
    }

    static Optional<String> reasonIn(String text) {
        int separator = text.lastIndexOf(SEPARATOR);
        return unlessEmpty(separator < 0 ? text : text.substring(0, separator));
    }

    static Optional<String> stackTraceIn(String text) {
        int separator = text.lastIndexOf(SEPARATOR);
        return unlessEmpty(separator < 0 ? "" : text.substring(separator + 1));
    }

    private static String join(String reason, String stackTrace) {
        String kept = StackTraces.cut(reason, LONGEST_REASON);
        return stackTrace.isEmpty() && kept.indexOf(SEPARATOR) < 0 ? kept : kept + SEPARATOR + stackTrace;
    }

    private static Optional<String> unlessEmpty(String text) {
        return text.isEmpty() ? Optional.empty() : Optional.of(text);
    }
}
