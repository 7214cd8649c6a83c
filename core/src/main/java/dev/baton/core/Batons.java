package dev.baton.core;

import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.core.client.ClientBuilder;
import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;

/** Builds a {@link Baton} on a given backend, with no discovery: for wrapped clients, frameworks and shaded jars. */
public final class Batons {
    private Batons() {}

    /**
     * Returns a builder for one {@code Baton} on an open backend. That {@code Baton} closes the backend, and so does a
     * {@code connect} that fails. The backend has its connection settings already, so the builder refuses a URI, a
     * backend's name, credentials and a TLS context.
     */
    public static Baton.Builder builder(Backend backend) {
        return new ClientBuilder(requireNonNull(backend, "backend"));
    }

    /** Returns a builder that opens its URI with this provider. */
    public static Baton.Builder builder(BackendProvider provider) {
        return new ClientBuilder(requireNonNull(provider, "provider"));
    }
}
