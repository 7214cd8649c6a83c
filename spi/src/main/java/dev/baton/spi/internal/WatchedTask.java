package dev.baton.spi.internal;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One run of an application's code, which a {@link SimulatedTime} waits for before it moves on. */
public interface WatchedTask {
    /** Whose code it is. */
    enum Kind {
        CALLBACK,
        HANDLER
    }

    /** Is called on the thread that runs it. */
    void started();

    /** It has begun to wait for one of Baton's answers, or with null, has stopped. */
    void waitsFor(@Nullable Future<?> answer);

    /** It has returned, or will never run. */
    void ended();
}
