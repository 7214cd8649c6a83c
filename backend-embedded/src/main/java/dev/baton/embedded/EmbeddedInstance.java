package dev.baton.embedded;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.Baton;
import dev.baton.core.Batons;
import java.util.concurrent.atomic.AtomicLong;

/** One instance of an application, whose client of an {@link EmbeddedServer} can fail while the others go on. */
public final class EmbeddedInstance {
    final EmbeddedServer server;

    private final AtomicLong clockAhead = new AtomicLong();
    private volatile boolean cutOff;
    private volatile boolean crashed;

    EmbeddedInstance(EmbeddedServer server) {
        this.server = server;
    }

    /** Returns a builder for this instance's client, with its URI set. */
    public Baton.Builder builder() {
        return Batons.builder(new EmbeddedBackendProvider(name -> this)).uri("embedded:");
    }

    /**
     * Starts or ends a network partition. In it, this instance's calls fail at once and do not happen, and it hears
     * nothing from the server.
     *
     * @throws IllegalStateException to end the partition of an instance that has crashed
     */
    public void setCutOff(boolean isCutOff) {
        if (crashed && !isCutOff) {
            throw new IllegalStateException("An instance that has crashed cannot come back. Connect a new one");
        }
        cutOff = isCutOff;
    }

    /**
     * Ends this instance as if its process had been killed. It releases nothing, so others take over when its leases and
     * deliveries run out. So that its threads end, its handlers are interrupted, and its client is closed.
     */
    public void crash(Baton client) {
        crashed = true;
        server.code.interrupt(this);
        Thread closing = new Thread(client::close, "baton-crash");
        closing.start();
        // Closing waits out grace periods for a server that it cannot reach, so this instance's own clock is hurried.
        while (closing.isAlive()) {
            clockAhead.addAndGet(SECONDS.toNanos(1));
            server.clients.stream().filter(each -> each.belongsTo(this)).forEach(EmbeddedBackend::runDueTimers);
            Uninterruptibles.joinUninterruptibly(closing, 1, MILLISECONDS);
        }
    }

    long nanoTime() {
        return server.clock.nanoTime() + clockAhead.get();
    }

    boolean isCutOff() {
        return cutOff || crashed;
    }
}
