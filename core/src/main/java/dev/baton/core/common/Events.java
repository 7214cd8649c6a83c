package dev.baton.core.common;

import dev.baton.BatonListener;
import dev.baton.ConnectionState;
import dev.baton.core.async.Callbacks;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the application's listener what happens, on the executor, and has the way to its tracer. */
public final class Events {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);

    private final @Nullable BatonListener listener;
    private final Tracing tracing;
    private final String server;
    private final Callbacks callbacks;
    private final Executor inOrder;

    public Events(Settings settings, Callbacks callbacks) {
        listener = settings.listener();
        tracing = new Tracing(settings.tracer());
        server = settings.server();
        this.callbacks = callbacks;
        inOrder = callbacks.inOrder();
    }

    public Tracing tracing() {
        return tracing;
    }

    public boolean hasListener() {
        return listener != null;
    }

    /** Tells the listener something, if there is one. */
    public void tell(Consumer<BatonListener> event) {
        BatonListener given = listener;
        if (given != null) {
            callbacks.run(() -> event.accept(given));
        }
    }

    /** Tells the listener of a new state, after it has been told of the earlier ones. */
    public void reportState(ConnectionState state) {
        BatonListener given = listener;
        if (given != null) {
            inOrder.execute(() -> given.onStateChange(state));
        }
    }

    /** Tells the log and the listener that the server has lost writes. */
    public void reportLoss(String what) {
        String description = "At " + server + ", " + what;
        LOG.warn(description);
        tell(given -> given.onDataLoss(description));
    }
}
