package dev.baton.core.queue;

import static java.util.Objects.requireNonNull;

import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Events;
import dev.baton.core.common.Lifecycle;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.Stores;
import dev.baton.core.wait.Waits;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;

/** Makes a client's queues. */
public final class Queues {
    private final Stores stores;
    private final Callbacks callbacks;
    private final Timing timing;
    private final Events events;
    private final Recurrences recurrences;
    private final Workers workers;
    private final Polls polls;
    private final ResultWaits resultWaits;

    public Queues(
            Stores stores,
            Callbacks callbacks,
            Timing timing,
            Waits waits,
            Events events,
            Lifecycle lifecycle,
            Workers workers) {
        this.stores = stores;
        this.callbacks = callbacks;
        this.timing = timing;
        this.events = events;
        recurrences = new Recurrences(lifecycle);
        this.workers = workers;
        polls = new Polls(timing, waits, lifecycle, stores.hints());
        resultWaits = new ResultWaits(timing, waits, stores.hints());
    }

    public <T> WorkQueue<T> queue(String name, PayloadCodec<T> codec, QueueOptions options) {
        ObjectName object = ObjectKind.QUEUE.named(name);
        OpenQueue queue = new OpenQueue(object, options, stores.queue(object, requireNonNull(options, "options")));
        return new QueueHandle<>(
                new QueueOperations<>(
                        callbacks.direct(),
                        queue,
                        requireNonNull(codec, "codec"),
                        polls,
                        resultWaits,
                        recurrences,
                        timing,
                        events),
                workers);
    }

    /** Ends this client's part in every schedule, so that superseded ones need not wait to take over. It does not block. */
    public void closeSchedules() {
        recurrences.closeAll();
    }

    /** Returns whether some of those that {@link #closeSchedules} has closed have yet to tell the server. */
    public boolean hasClosingSchedules() {
        return !recurrences.isEmpty();
    }
}
