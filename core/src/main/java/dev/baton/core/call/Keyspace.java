package dev.baton.core.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import dev.baton.spi.HashSlot;

/** Names keys and channels. All the keys of one object have its name as their hash tag, so they share a slot. */
public final class Keyspace {
    private static final Escaper BRACES = Escapers.builder()
            .addEscape('%', "%25")
            .addEscape('{', "%7B")
            .addEscape('}', "%7D")
            .build();

    private final String root;

    Keyspace(String prefix) {
        root = prefix + ":v1:";
    }

    /** Returns an object's first key. Its other keys add {@code :part}. */
    public String key(String kind, String name) {
        return root + kind + ":{" + BRACES.escape(name) + "}";
    }

    /** Returns the first key of an object that has two names. The first colon in its tag parts them. */
    public String key(String kind, String name, String subject) {
        return root + kind + ":{" + BRACES.escape(name).replace(":", "%3A") + ":" + BRACES.escape(subject) + "}";
    }

    /** Returns the key of a receipt, beside any key of an object. */
    public static String receipt(String key, String id) {
        return key.substring(0, key.indexOf('}') + 1) + ":receipt:" + id;
    }

    String channel(String client) {
        return root + "client:" + client;
    }

    /** Returns a key's slot in a Cluster. */
    public static int slot(String key) {
        return HashSlot.of(key.getBytes(UTF_8));
    }
}
