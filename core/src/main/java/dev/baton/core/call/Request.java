package dev.baton.core.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys and arguments of one script call, which the calls in a batch add to in turn. */
public final class Request {
    private static final int LONGEST_ENVELOPE = 4;
    private static final byte[] UNKNOWN_COUNT = {};

    private final List<byte[]> keys = new ArrayList<>();
    private final List<byte[]> args = new ArrayList<>();

    private final long stamp;

    Request(long stamp) {
        this.stamp = stamp;
    }

    /** Returns a request for a script that is sent outside an exchange, and so has no deadline. */
    public static Request withoutDeadline() {
        return new Request(0);
    }

    /** Returns about what the server's clock shows. A script with a deadline runs no more than 50 ms before it. */
    public Instant stamp() {
        return Instant.EPOCH.plus(stamp, ChronoUnit.MICROS);
    }

    /** Adds a key. */
    public Request key(String key) {
        keys.add(key.getBytes(UTF_8));
        return this;
    }

    /** Adds an argument. */
    public Request arg(byte[] bytes) {
        args.add(bytes);
        return this;
    }

    /** Adds an argument. */
    public Request arg(String text) {
        return arg(text.getBytes(UTF_8));
    }

    /** Adds an argument. */
    public Request arg(long number) {
        return arg(bytesOf(number));
    }

    /** Adds a duration, in the microseconds that scripts count in. */
    public Request arg(Duration time) {
        return arg(MICROSECONDS.convert(time));
    }

    /** Adds the count of the arguments that {@code add} adds, and then those. */
    void counted(Runnable add) {
        int index = args.size();
        args.add(UNKNOWN_COUNT);
        add.run();
        args.set(index, bytesOf(args.size() - index - 1));
    }

    public List<byte[]> keys() {
        return keys;
    }

    /** Returns the arguments behind an envelope that asks for nothing, for a script that has no deadline. */
    public List<byte[]> args() {
        return args(0, "", 0, 0, null);
    }

    /** Returns the arguments behind the envelope that every script takes first, and the proof of a combined batch. */
    List<byte[]> args(long sentAt, String expectations, long deadline, long keepUntil, @Nullable String proof) {
        List<byte[]> whole = new ArrayList<>(LONGEST_ENVELOPE + args.size());
        whole.add((sentAt + expectations).getBytes(UTF_8));
        whole.add(bytesOf(deadline));
        whole.add(bytesOf(keepUntil / 1000));
        if (proof != null) {
            whole.add(proof.getBytes(UTF_8));
        }
        whole.addAll(args);
        return whole;
    }

    private static byte[] bytesOf(long number) {
        return Long.toString(number).getBytes(UTF_8);
    }
}
