package dev.baton.queue;

import dev.baton.OutcomeUnknownException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one queue that were sent {@linkplain Message#withGroup with one group}. A group is not created or
 * removed: the queue keeps nothing for one that has no messages and is not paused.
 */
public interface MessageGroup {
    /** Returns the group's name. */
    String name();

    /** Returns the counts by state, as {@link WorkQueue#stats} does. */
    GroupStats stats();

    /**
     * Stops deliveries of this group to every consumer, until it is resumed. Sending and settling go on, and so do the
     * other groups. It holds for messages that are sent later too.
     */
    void pause();

    /** Ends a pause, and any time for which the group is {@linkplain Delivery#deferGroup put off}. */
    void resume();

    /**
     * Removes the group's messages that are delayed or ready now, and returns how many. Those in flight, dead letters
     * and a pause stay. It goes in steps, so pause the group first if none may start meanwhile.
     *
     * @throws OutcomeUnknownException also if a step fails after another has removed messages
     */
    long cancel();

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link MessageGroup}, without blocking. */
    interface Async {
        /** As {@link MessageGroup#stats}. */
        CompletableFuture<GroupStats> stats();

        /** As {@link MessageGroup#pause}. */
        CompletableFuture<@Nullable Void> pause();

        /** As {@link MessageGroup#resume}. */
        CompletableFuture<@Nullable Void> resume();

        /** As {@link MessageGroup#cancel}. */
        CompletableFuture<Long> cancel();
    }
}
