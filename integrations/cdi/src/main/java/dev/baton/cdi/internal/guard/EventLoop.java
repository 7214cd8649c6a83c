package dev.baton.cdi.internal.guard;

import dev.baton.cdi.internal.Libraries;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Where a call goes on after a wait. Quarkus keeps a request's scope, user and log fields in the Vert.x context that
 * serves it, so a call from an event loop returns to that same context.
 *
 * @param resume runs a task in the caller's context
 * @param worker runs a task that may block, in the caller's context
 */
record EventLoop(Executor resume, Executor worker) {
    private static final EventLoop NONE = new EventLoop(Runnable::run, Runnable::run);

    static boolean runsThisThread() {
        return Libraries.VERTX && Context.isOnEventLoopThread();
    }

    /** Returns that of this thread. For any other thread, it runs each task where it is given. */
    static EventLoop ofThisThread() {
        return runsThisThread() ? OfVertx.current() : NONE;
    }

    /** It is loaded only where Vert.x is. */
    private static final class OfVertx {
        static EventLoop current() {
            Context context = Vertx.currentContext();
            if (context == null) {
                return NONE;
            }
            Executor resume = task -> {
                try {
                    context.runOnContext(unused -> task.run());
                } catch (RejectedExecutionException stopped) {
                    // The task may have a lock to give back.
                    task.run();
                }
            };
            return new EventLoop(resume, task -> {
                Callable<Boolean> blocking = () -> {
                    task.run();
                    return true;
                };
                context.executeBlocking(blocking, false);
            });
        }
    }
}
