package dev.baton.console.operator;

import dev.baton.Baton;
import dev.baton.core.client.Client;
import dev.baton.core.store.Catalog;

/** Where an operator's questions and actions start, for the console and the command line alike. Thread-safe. */
public final class Operator {
    private final Baton baton;
    private final Catalog catalog;

    /** The caller closes the client. */
    public Operator(Baton baton) {
        this.baton = baton;
        this.catalog = Client.catalogOf(baton);
    }

    public Baton baton() {
        return baton;
    }

    public Catalog catalog() {
        return catalog;
    }
}
