package dev.baton.spring;

import dev.baton.Baton;

/** A bean that changes the client's settings after the properties have been applied. */
@FunctionalInterface
public interface BatonCustomizer {
    /** Changes the builder. */
    void customize(Baton.Builder builder);
}
