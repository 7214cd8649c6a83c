package dev.baton.core.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.Iterator;
import java.util.List;

/** A script's reply, which the calls in a batch read in turn. */
public final class Reply {
    static final long DONE = 0;

    private final Iterator<Object> values;
    private final long sent;
    final long status;
    final long micros;

    Reply(List<Object> values, long sent) {
        this.values = values.iterator();
        this.sent = sent;
        status = number();
        micros = number();
    }

    /** Reads the next value. */
    public long number() {
        return (Long) values.next();
    }

    /** Reads the next value. */
    public byte[] bytes() {
        return (byte[]) values.next();
    }

    /** Reads the next value. */
    public String text() {
        return new String(bytes(), UTF_8);
    }

    /**
     * Returns a time on {@link CallPath#timers} before which the server's clock cannot reach {@code serverMicros}. It
     * counts from when the call was sent, and allows for a server whose clock runs a thousandth faster.
     */
    public long notBefore(long serverMicros) {
        return sent + (serverMicros - micros) * 999;
    }

    /** Returns the nanoseconds from the script's run until the server's clock reaches {@code serverMicros}. */
    public long nanosUntil(long serverMicros) {
        return MICROSECONDS.toNanos(serverMicros - micros);
    }
}
