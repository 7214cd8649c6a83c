package dev.baton.core.queue;

import dev.baton.core.async.Futures;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.QueueStore;
import dev.baton.core.store.Settlement;
import dev.baton.core.store.StoredMessage;
import dev.baton.queue.QueueOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One queue as a client has opened it. */
record OpenQueue(ObjectName name, QueueOptions options, QueueStore store) {
    boolean isBounded() {
        return options.capacity() != QueueOptions.defaults().capacity();
    }

    /** Returns messages that no caller received. If this fails, their visibility timeouts bring them back. */
    CompletableFuture<?> giveBack(List<StoredMessage> messages) {
        return Futures.all(messages.stream()
                .map(message -> store.deliveries()
                        .settle(message, new Settlement.GiveBack())
                        .send())
                .toList());
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
