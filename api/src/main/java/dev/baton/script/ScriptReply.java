package dev.baton.script;

import java.util.List;
import java.util.Map;

/**
 * What a script returned, converted as Redis does: {@code false} is nil, {@code true} is 1, a number loses its
 * fraction, and a status is a string. Of RESP3's types, a double, a big number and a verbatim string are strings, a set
 * is an array, and a map is an array of its keys and values in turn. After {@code redis.setresp(3)}, {@code false} is 0.
 * Asking for a type that it does not have throws {@link IllegalStateException}.
 */
public interface ScriptReply {
    /** Returns whether it is nil. */
    boolean isNil();

    /** Returns an integer, or a string that is one in decimal. Only a string is exact beyond 2<sup>53</sup>. */
    long asLong();

    /** Returns a double, an integer, or a string that is a number, such as a sorted set's score. */
    double asDouble();

    /** Returns false for nil and zero, and true for any other integer. */
    boolean asBoolean();

    /** Returns a string as UTF-8, or an integer in decimal. */
    String asText();

    /** Returns a string's bytes. */
    byte[] asBytes();

    /** Returns an array's items. */
    List<ScriptReply> asList();

    /** Returns a map, or an array of keys and values in turn such as that of {@code HGETALL}, with the keys as text. */
    Map<String, ScriptReply> asMap();
}
