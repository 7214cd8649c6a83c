package dev.baton.lua;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;

/**
 * One operation's script. Its file names shared parts in lines of the form {@code -- @include path}. Each part is put
 * in once, where it is first named, and comments are left out, so that rewording one does not change the digest.
 */
public enum Script {
    CLOCK("clock"),
    COUNTER_GET("counter/get"),
    COUNTER_WRITE("counter/write"),
    LIMIT_ACQUIRE("limit/acquire"),
    LOCK_ACQUIRE("lock/acquire"),
    LOCK_POLL("lock/poll"),
    LOCK_RELEASE("lock/release"),
    LOCK_RENEW("lock/renew"),
    QUEUE_ACK("queue/ack"),
    QUEUE_CLAIM("queue/claim"),
    QUEUE_GIVE_BACK("queue/give_back"),
    QUEUE_SEND("queue/send");

    private static final String INCLUDE = "-- @include ";

    private final String operation;
    private final String source;
    private final String digest;

    Script(String operation) {
        this.operation = operation;
        StringBuilder text = new StringBuilder("-- baton " + operation + "\n");
        append(operation, text, new HashSet<>());
        source = text.toString();
        digest = digestOf(source);
    }

    /** Returns the operation's name, such as {@code lock/acquire}. */
    public String operation() {
        return operation;
    }

    /** Returns the whole script, whose first line is {@code -- baton} and the operation's name. */
    public String source() {
        return source;
    }

    /** Returns the name that the server knows the script by. */
    public String digest() {
        return digest;
    }

    /** Returns the SHA-1 digest of any script, in lower-case hex. */
    public static String digestOf(String source) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every Java platform has SHA-1", e);
        }
    }

    private static void append(String part, StringBuilder text, Set<String> included) {
        if (!included.add(part)) {
            return;
        }
        for (String line : read(part + ".lua").lines().toList()) {
            if (line.startsWith(INCLUDE)) {
                append(line.substring(INCLUDE.length()), text, included);
            } else if (!line.isBlank() && !line.strip().startsWith("--")) {
                text.append(line).append('\n');
            }
        }
    }

    private static String read(String file) {
        try (InputStream in = requireNonNull(Script.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
