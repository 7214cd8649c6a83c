package dev.baton.core.queue;

import dev.baton.queue.PermanentFailureException;
import dev.baton.queue.RetryAfterException;
import java.time.Duration;
import java.util.Optional;

/**
 * What a handler's failure means for its message. It is worked out once, on the handler's thread, because an exception's
 * methods are the application's code.
 *
 * @param text a {@link FailureText}
 * @param delay when to try again, if not after the queue's back-off
 */
record HandlerFailure(String text, boolean isPermanent, Optional<Duration> delay) {
    /** Of an exception and its causes, the outermost that says what to do decides. */
    static HandlerFailure of(Throwable thrown) {
        String text = FailureText.of(thrown);
        for (Throwable each : StackTraces.chainOf(thrown)) {
            if (each instanceof PermanentFailureException) {
                return new HandlerFailure(text, true, Optional.empty());
            } else if (each instanceof RetryAfterException retry) {
                return new HandlerFailure(text, false, Optional.of(retry.delay()));
            }
        }
        return new HandlerFailure(text, false, Optional.empty());
    }

    static HandlerFailure of(String reason) {
        return new HandlerFailure(FailureText.of(reason), false, Optional.empty());
    }
}
