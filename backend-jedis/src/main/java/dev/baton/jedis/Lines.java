package dev.baton.jedis;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** All the connections of one backend. Closing them is what frees its threads. */
final class Lines {
    /** Short, so that a stalled server does not hide a failover. */
    private static final int LOOKUP_MILLIS = 1_000;

    private static final int DAY_MILLIS = 86_400_000;

    private final Set<Line> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** Returns a line, not yet connected, that keeps its server's timeout. */
    Line forCalls() {
        return add(new Line(DAY_MILLIS));
    }

    /** Returns a line, not yet connected, for asking who the primaries are. */
    Line forLookups() {
        return add(new Line(LOOKUP_MILLIS));
    }

    private Line add(Line line) {
        open.removeIf(Line::isClosed);
        open.add(line);
        if (closed) {
            line.close();
        }
        return line;
    }

    void close() {
        closed = true;
        open.forEach(Line::close);
    }
}
