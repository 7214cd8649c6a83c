package dev.baton;

/** What a limiter or semaphore answers when the server fails to. */
public enum OutagePolicy {
    /** Throws, as any other call does. This is the default. */
    THROW,
    /** Lets the caller through. */
    ALLOW,
    /** Turns the caller away. */
    DENY
}
