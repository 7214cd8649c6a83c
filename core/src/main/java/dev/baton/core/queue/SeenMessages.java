package dev.baton.core.queue;

import dev.baton.core.async.Blocking;
import dev.baton.core.store.QueueStore;
import dev.baton.internal.Checks;
import dev.baton.queue.WorkQueue;
import java.time.Instant;

/** For Baton's own tools: changes to messages that an operator was shown, and whose ids may since have passed to others. */
public final class SeenMessages {
    private SeenMessages() {}

    /** Checks and changes in one step, as {@link QueueStore#changeAsSeen} says. The handle must be Baton's own. */
    public static WorkQueue.Outcome change(WorkQueue<?> queue, String id, QueueStore.Change change, Instant seenAt) {
        QueueStore store = ((QueueHandle<?>) queue).store();
        return Blocking.join(store.changeAsSeen(Checks.name("message id", id), change, seenAt));
    }
}
