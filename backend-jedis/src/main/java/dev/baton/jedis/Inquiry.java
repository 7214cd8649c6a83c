package dev.baton.jedis;

import dev.baton.spi.ServerErrorException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;

/** The connection that lookups use. It stays open while the same server is asked and answers. */
final class Inquiry {
    /** Short, so that a stalled server does not hide a failover. */
    private static final int TIMEOUT_MILLIS = 1_000;

    private volatile Wire wire = new Wire();
    private volatile boolean closed;
    private @Nullable Server connected;

    /** Chooses which of two servers' failures to report. A refusal says more than a server that is down. */
    static RuntimeException moreTelling(@Nullable RuntimeException earlier, RuntimeException later) {
        return earlier instanceof ServerErrorException ? earlier : later;
    }

    Object ask(Server server, CommandArguments question) throws Exception {
        try {
            if (!server.equals(connected)) {
                hangUp();
                wire = new Wire(TIMEOUT_MILLIS);
                if (closed) {
                    throw Failures.closed();
                }
                server.connect(wire);
                connected = server;
            }
            return wire.ask(question);
        } catch (Exception e) {
            hangUp();
            throw e;
        }
    }

    void hangUp() {
        connected = null;
        wire.close();
    }

    void close() {
        closed = true;
        wire.close();
    }
}
