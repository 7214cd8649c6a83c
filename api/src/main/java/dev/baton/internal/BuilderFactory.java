package dev.baton.internal;

import dev.baton.Baton;

/** How the API finds core. */
public interface BuilderFactory {
    /** Returns a builder that discovers its backend. */
    Baton.Builder builder();
}
