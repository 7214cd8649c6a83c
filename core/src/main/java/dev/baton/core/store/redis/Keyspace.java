package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import com.google.common.hash.Hashing;
import dev.baton.core.call.CallKeys;
import dev.baton.core.common.Slots;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Names keys and channels, and reads keys back. A key is {@code <prefix>:v1:<kind>:{<tag>}<part>}. All the keys of one
 * object have its name as their hash tag, so they share a slot.
 */
public final class Keyspace implements CallKeys {
    private static final Escaper BRACES = Escapers.builder()
            .addEscape('%', "%25")
            .addEscape('{', "%7B")
            .addEscape('}', "%7D")
            .build();

    private static final String RECEIPT = ":receipt:";
    private static final Map<String, ObjectKind> KINDS = Maps.uniqueIndex(List.of(ObjectKind.values()), Keyspace::word);

    private final String root;

    /**
     * A key that has been read back.
     *
     * @param tag its hash tag, still escaped
     * @param part what follows that, which is empty for an object's first key
     */
    record Parsed(String tag, String part) {
        String name() {
            return unescape(tag);
        }

        boolean isReceipt() {
            return part.startsWith(RECEIPT);
        }

        /** Returns the object's name and the subject, for a key that has both. */
        Optional<Map.Entry<String, String>> nameAndSubject() {
            int colon = tag.indexOf(':');
            return colon < 0
                    ? Optional.empty()
                    : Optional.of(Map.entry(unescape(tag.substring(0, colon)), unescape(tag.substring(colon + 1))));
        }
    }

    public Keyspace(String prefix) {
        root = prefix + ":v1:";
    }

    /** Reads a key that has a hash tag. */
    static Parsed parse(String key) {
        int end = key.indexOf('}');
        return new Parsed(key.substring(key.indexOf('{') + 1, end), key.substring(end + 1));
    }

    /** Returns the kind of object that a key under the root belongs to, if it is an object's and can be parsed. */
    Optional<ObjectKind> kindOf(String key) {
        int tag = key.indexOf(":{", root.length());
        return tag < 0 || key.indexOf('}') < tag
                ? Optional.empty()
                : Optional.ofNullable(KINDS.get(key.substring(root.length(), tag)));
    }

    /** Returns what all keys start with. */
    String root() {
        return root;
    }

    /** Returns what the keys of all objects of a kind start with, up to their hash tag's first character. */
    String start(ObjectKind kind) {
        return root + word(kind) + ":{";
    }

    /** Returns an object's first key. Its other keys add {@code :part}. */
    String key(ObjectName object) {
        return key(word(object.kind()), object.name());
    }

    /** Returns the first key of one subject of an object. The first colon in its tag parts the two. */
    String key(ObjectName object, String subject) {
        return keyOfSubject(startOfSubjects(object), subject);
    }

    /** The same, given the object's {@link #startOfSubjects}. */
    static String keyOfSubject(String start, String subject) {
        return start + BRACES.escape(subject) + "}";
    }

    /** As {@link #key(ObjectName, String)}, with the subject's SHA-256. No escaped subject has two percent signs in a row. */
    String hashedKey(ObjectName object, String subject) {
        return startOfSubjects(object) + "%%" + Hashing.sha256().hashString(subject, UTF_8) + "}";
    }

    /** Returns what the keys of all subjects of an object start with. */
    String startOfSubjects(ObjectName object) {
        return start(object.kind()) + BRACES.escape(object.name()).replace(":", "%3A") + ":";
    }

    /** Returns the key of the marker on the primary that a hash tag leads to. */
    String marker(String tag) {
        return key("server", tag);
    }

    /** Returns the key that the receipts of applications' scripts in a slot are named after. */
    String scriptReceipts(int slot) {
        return key("script", Slots.tagOf(slot));
    }

    /** Returns the channel on which a client gets its hints. */
    public String channel(String client) {
        return root + "client:" + client;
    }

    @Override
    public String receipt(String key, String id) {
        return key.substring(0, key.indexOf('}') + 1) + RECEIPT + id;
    }

    @Override
    public String absentKeyBeside(String key) {
        int start = key.indexOf('{') + 1;
        int end = key.indexOf('}', start);
        boolean hasTag = start > 0 && end > start;
        String tag = hasTag ? key.substring(start, end) : key.contains("}") ? Slots.tagOf(Slots.of(key)) : key;
        return root + "nothing:{" + tag + "}";
    }

    @Override
    public String clockKey(String tag) {
        return key("clock", tag);
    }

    @Override
    public String proofKey(String tag) {
        return key("proof", tag);
    }

    private String key(String kind, String name) {
        return root + kind + ":{" + BRACES.escape(name) + "}";
    }

    private static String word(ObjectKind kind) {
        return switch (kind) {
            case LOCK -> "lock";
            case RWLOCK -> "rwlock";
            case SEMAPHORE -> "semaphore";
            case ELECTION -> "election";
            case LATCH -> "latch";
            case GROUP -> "group";
            case PARTITIONS -> "partitions";
            case CACHE -> "cache";
            case COMPUTATION -> "computation";
            case LIMITER -> "limit";
            case COUNTER -> "counter";
            case INVENTORY -> "inventory";
            case LEDGER -> "ledger";
            case DEDUPLICATOR -> "dedup";
            case BULK_DEDUPLICATOR -> "bulkdedup";
            case QUEUE -> "queue";
        };
    }

    private static String unescape(String escaped) {
        if (escaped.indexOf('%') < 0) {
            return escaped;
        }
        return escaped.replace("%7B", "{")
                .replace("%7D", "}")
                .replace("%3A", ":")
                .replace("%25", "%");
    }
}
