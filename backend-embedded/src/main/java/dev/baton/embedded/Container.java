package dev.baton.embedded;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value with commands of its own, whose key exists only while it has members. */
interface Container {
    /** Takes the arguments behind the key. A command that it lacks throws {@link UnsupportedOperationException}. */
    @Nullable
    Object run(String command, List<String> args);

    boolean isEmpty();
}
