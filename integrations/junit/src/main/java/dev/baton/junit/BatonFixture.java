package dev.baton.junit;

import dev.baton.Baton;
import dev.baton.UnavailableException;
import dev.baton.embedded.EmbeddedServer;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LockStatus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** One test's hold on its server: the clock, and the faults. */
public final class BatonFixture {
    private final EmbeddedServer server = EmbeddedServer.create();
    private final List<Baton> clients = new CopyOnWriteArrayList<>();
    final Baton baton = connect(settings -> {});

    BatonFixture() {}

    /** Returns another client of the server, as a second instance would have. It is closed after the test. */
    public Baton connect(Consumer<Baton.Builder> settings) {
        Baton.Builder builder = server.builder();
        settings.accept(builder);
        Baton client = builder.connect();
        clients.add(client);
        return client;
    }

    /** Moves the clock of the server and its clients forward, as {@link EmbeddedServer#advance} does. */
    public void advance(Duration time) {
        server.advance(time);
    }

    /** Takes a lock from its holders, and moves the clock to the end of their terms, by when they know. */
    public void loseLeases(DistributedLock lock) {
        Duration longest = lock.inspect().holders().stream()
                .map(LockStatus.Holder::remaining)
                .max(Duration::compareTo)
                .orElseThrow(() -> new IllegalStateException("Nobody holds " + lock));
        lock.forceRelease();
        advance(longest);
    }

    /** Has every call fail at once with {@link UnavailableException}. Leases run out if the clock is then moved. */
    public void startOutage() {
        server.setFailing(true);
    }

    /** Lets calls succeed again, on the data as it was. */
    public void endOutage() {
        server.setFailing(false);
    }

    void close() {
        endOutage();
        clients.forEach(Baton::close);
    }
}
