package dev.baton.tck.run;

import java.util.List;

/** The classes that hold rules. Each has a constructor without arguments. */
final class RuleClasses {
    static final List<Class<?>> ALL = List.of();

    private RuleClasses() {}
}
