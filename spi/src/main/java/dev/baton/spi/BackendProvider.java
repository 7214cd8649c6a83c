package dev.baton.spi;

import java.util.ServiceLoader;

/** Opens backends of one kind. It is found by {@link ServiceLoader}, so creating one must be cheap. */
public interface BackendProvider {
    /** Returns the lower-case name that users choose this backend by, such as {@code jedis}. */
    String name();

    /** Returns whether this provider can open the endpoint. It does no I/O. */
    boolean supports(Endpoint endpoint);

    /**
     * Opens a backend. It may connect now or on the first call. If it connects now, it tries each address once, for no
     * longer than {@link Endpoint#timeout()}, and a failure leaves no thread or connection behind.
     *
     * @throws NotSentException if the server cannot be reached
     * @throws ServerErrorException if the server rejects the connection, as with {@code WRONGPASS}
     */
    Backend open(Endpoint endpoint);
}
