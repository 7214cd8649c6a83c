package dev.baton.tck.run;

import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint.Topology;

/** One rule, for one backend, on one topology. */
public record Trial(BackendProvider provider, Clause clause, Topology topology) {
    /** Returns the rule's number, and the topology unless it is the usual one. */
    public String title() {
        boolean usual = topology == Topology.STANDALONE || topology == Topology.EMBEDDED;
        return clause.id() + (usual ? "" : " on " + Specification.words(topology));
    }
}
