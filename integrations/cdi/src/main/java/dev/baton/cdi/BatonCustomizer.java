package dev.baton.cdi;

import dev.baton.Baton;

/** A bean that sets what no property can, such as an {@code SSLContext}. It runs after the properties have been applied. */
@FunctionalInterface
public interface BatonCustomizer {
    /** Changes the builder. */
    void customize(Baton.Builder builder);
}
