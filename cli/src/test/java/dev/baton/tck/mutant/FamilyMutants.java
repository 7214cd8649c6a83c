package dev.baton.tck.mutant;

import java.util.List;

/** The bugs that the families' rules must catch. */
final class FamilyMutants {
    static final List<Mutant> ALL = List.of();

    private FamilyMutants() {}
}
