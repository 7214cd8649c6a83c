package dev.baton.spi;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Runs scripts on a server. It may also be a {@link Subscriber}, a {@link ReplicaWaiter}, an {@link Administrator},
 * a {@link FunctionCaller} and a {@link MultiSlotCaller}.
 *
 * <p><b>Threads.</b> Any number of threads call a backend at once, the threads that complete its futures included. So
 * no method waits for the network, be it to connect or to write. A future may complete on any thread, and core does
 * only brief work there. An interrupt flag has no effect on a call, and is kept. Core never cancels a future, and
 * neither side changes an array that it has handed over.
 *
 * <p><b>Routing.</b> A call has at least one key, and all its keys are in one slot, unless the backend is a
 * {@link MultiSlotCaller}. It goes to the primary that owns the first. The backend follows {@code MOVED} and {@code ASK},
 * finds the new primary after a failover, and reconnects by itself, within about a second of the server's return.
 *
 * <p><b>Replies.</b> Every script returns a flat array of integers and strings, which RESP2 and RESP3 encode alike. The
 * reply is a list with a {@link Long} for each integer and a {@code byte[]} for each string.
 *
 * <p><b>Failures.</b> A future fails with {@link NotSentException}, {@link MaybeSentException} or
 * {@link ServerErrorException}. Anything else counts as maybe sent. Core answers {@code NOSCRIPT}, retries, and times
 * calls out, so a backend need not. It must complete every future in the end, and give up a connection that has
 * left a call unanswered for {@link Endpoint#timeout()}. That holds for an attempt to connect, a login and a write too.
 */
public interface Backend extends AutoCloseable {
    /** Sends {@code EVALSHA} with a SHA-1 digest in lower-case hex. */
    CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args);

    /** Sends {@code EVAL}. The source goes as UTF-8. */
    CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args);

    /**
     * Returns whether the driver may send a call again by itself, after a first copy that may have run. Writes are safe
     * either way. But an error such as {@code LOADING} then says nothing about the first copy, so callers are told "may
     * have happened" where they could have been told "did not happen". Following a redirect is not sending again.
     */
    default boolean mayResend() {
        return true;
    }

    /**
     * Ends the threads and connections that this backend started, and leaves open a client that it was given. Calls
     * that are unanswered fail, and later ones fail with {@link NotSentException}. Closing twice does nothing.
     */
    @Override
    void close();
}
