package dev.baton.tck.mutant;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** A deliberate bug, and the rules that must catch it. */
record Mutant(
        String name,
        BiFunction<BackendProvider, Endpoint, Backend> opener,
        List<Edit> edits,
        List<String> rules,
        boolean isSlow) {

    record Edit(String text, String replacement) {}

    /** A backend with a bug, usually a {@link Decorator}. */
    static Mutant backend(String name, UnaryOperator<Backend> bug) {
        return provider(name, (provider, endpoint) -> bug.apply(provider.open(endpoint)));
    }

    /** A bug in how a backend is opened. */
    static Mutant provider(String name, BiFunction<BackendProvider, Endpoint, Backend> opener) {
        return new Mutant(name, opener, List.of(), List.of(), false);
    }

    /** Every script that has the text runs with the replacement. */
    static Mutant script(String name, String text, String replacement) {
        return provider(name, BackendProvider::open).and(text, replacement);
    }

    /** Adds an edit to the scripts. */
    Mutant and(String text, String replacement) {
        var more = new java.util.ArrayList<>(edits);
        more.add(new Edit(text, replacement));
        return new Mutant(name, opener, List.copyOf(more), rules, isSlow);
    }

    /** Names the rules that must fail. */
    Mutant fails(String... ids) {
        return new Mutant(name, opener, edits, List.of(ids), isSlow);
    }

    /** Leaves the proof to the long run. */
    Mutant slow() {
        return new Mutant(name, opener, edits, rules, true);
    }
}
