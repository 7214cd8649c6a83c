package dev.baton.tck.stage;

import dev.baton.Baton;

/** The way back to the stage, from a JVM that {@link Stage#launch} started. */
public final class Child {
    private Child() {}

    /** Returns a builder that has the backend, the servers and the key prefix. */
    public static Baton.Builder builder() {
        return Baton.builder().uri(System.getenv("BATON_TCK_URI")).keyPrefix(System.getenv("BATON_TCK_PREFIX"));
    }
}
