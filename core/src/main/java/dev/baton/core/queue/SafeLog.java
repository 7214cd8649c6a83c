package dev.baton.core.queue;

import org.slf4j.Logger;

/** Logs the application's exceptions. A logger calls their methods, and fails if those do. */
final class SafeLog {
    private SafeLog() {}

    static void warn(Logger log, String message, Throwable failure) {
        try {
            log.warn(message, failure);
        } catch (Throwable unprintable) {
            log.warn("{}: {}", message, StackTraces.print(failure));
        }
    }
}
