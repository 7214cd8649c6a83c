package dev.baton.script;

import java.util.List;

/**
 * What a script returned, converted as Redis does: {@code false} is nil, {@code true} is 1, a number loses its
 * fraction, and a status is a string. Asking for a type that it does not have throws {@link IllegalStateException}.
 */
public interface ScriptReply {
    /** Returns whether it is nil. */
    boolean isNil();

    /** Returns an integer, or a string that is one in decimal. Only a string is exact beyond 2<sup>53</sup>. */
    long asLong();

    /** Returns false for nil and zero, and true for any other integer. */
    boolean asBoolean();

    /** Returns a string as UTF-8, or an integer in decimal. */
    String asText();

    /** Returns a string's bytes. */
    byte[] asBytes();

    /** Returns an array's items. */
    List<ScriptReply> asList();
}
