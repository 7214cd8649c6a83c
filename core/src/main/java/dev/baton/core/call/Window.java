package dev.baton.core.call;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;

/**
 * Bounds the work that is inside the backend at once. The rest waits here, where it can still be withdrawn and where
 * renewals and releases overtake it. So a flood of other calls delays them by one window's work at most.
 */
final class Window {
    private static final int SIZE = 2048;

    private final Set<Exchange> waiting = new LinkedHashSet<>();
    private int used;

    /** Returns whether the exchange may send now. If not, it is told to when there is room. */
    synchronized boolean enter(Exchange exchange) {
        if (exchange.weight > 0 && (used >= SIZE || !waiting.isEmpty())) {
            waiting.add(exchange);
            return false;
        }
        used += exchange.weight;
        return true;
    }

    synchronized void forget(Exchange exchange) {
        waiting.remove(exchange);
    }

    void leave(Exchange exchange, Executor others) {
        List<Exchange> admitted = new ArrayList<>();
        synchronized (this) {
            used -= exchange.weight;
            for (Iterator<Exchange> line = waiting.iterator(); used < SIZE && line.hasNext(); line.remove()) {
                Exchange next = line.next();
                used += next.weight;
                admitted.add(next);
            }
        }
        admitted.forEach(next -> others.execute(next::send));
    }
}
