package dev.baton.queue;

/**
 * What a send does when the queue has a message with its id.
 *
 * <p>All but {@link #KEEP_FIRST} make sure that a run starts after the send. If a consumer has the first message, the
 * new one is held until that has ended, retries included, so the two never run at once. An id has at most one held
 * message, which further sends treat as the one that waits. If the first is a dead letter, it stays under an id that
 * Baton makes, and the new message is added.
 */
public enum DuplicatePolicy {
    /** The new message is dropped, whatever the state of the first. This is the default. */
    KEEP_FIRST,
    /** The new message takes the place of one that waits, and is due when that was. It has all its attempts. */
    REPLACE,
    /** As {@link #REPLACE}, but the new message has its own due time. So each send with a delay puts the run off. */
    DEBOUNCE,
    /** The new message is dropped if one waits, since that has yet to run. */
    RUN_AGAIN
}
