package dev.baton.core.call;

import dev.baton.lua.Script;
import java.util.List;

/**
 * A script, with the keys and leading arguments that its calls share. Calls on equal routes can be combined.
 *
 * @param kind what messages call the object, such as {@code lock}
 * @param name the object's name
 */
public record Route(Script script, Effect effect, String kind, String name, List<String> keys, List<String> args) {
    /** What a script does, which decides how its calls are repeated and how they fail. */
    public enum Effect {
        /** Changes nothing that a caller relies on, so a failure always means "did not happen". */
        READ,
        /** A write that does no harm when it runs twice. */
        REPEATABLE,
        /** A write that runs once at most. Its last key is a receipt. */
        ONCE,
        /** A repeatable write that keeps or gives up what is held. No bound and no outage refuses it. */
        UPKEEP
    }

    @Override
    public String toString() {
        return kind + " \"" + name + "\"";
    }
}
