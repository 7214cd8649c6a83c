package dev.baton.queue;

/** Which of a queue's messages to {@linkplain WorkQueue#list list}. Each message is in one of these at a time. */
public enum ListedState {
    /**
     * Those that are due. First come those whose visibility timeout has run out, then those without a group, and then
     * those with one, each by priority and due time.
     */
    READY,
    /** Those that are not yet due, and have used no attempt. They come by priority and due time, as ready ones do. */
    DELAYED,
    /** Those that wait for another attempt, in the same order. Their state is {@link QueuedMessage.State#DELAYED}. */
    RETRYING,
    /** Those that consumers have, by when their visibility timeouts end. */
    IN_FLIGHT,
    /** The dead letters, the oldest first. */
    DEAD
}
