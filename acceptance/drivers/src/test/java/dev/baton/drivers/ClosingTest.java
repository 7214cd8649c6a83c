package dev.baton.drivers;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.lettuce.LettuceBackendProvider;
import dev.baton.redisson.RedissonBackendProvider;
import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.internal.Connectable;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A backend that is closed at any moment of an attempt to connect. */
@Isolated
class ClosingTest {
    private static final int MOMENTS = 40;

    @Test
    void itsThreadsEndAndNettyLogsNoError() {
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        System.setErr(new PrintStream(log, true, UTF_8));
        try (Deployment server = Deployment.start(STANDALONE)) {
            for (BackendProvider provider : List.of(new LettuceBackendProvider(), new RedissonBackendProvider())) {
                for (int moment = 0; moment < MOMENTS; moment++) {
                    try (Backend backend = provider.open(server.endpoint())) {
                        ((Connectable) backend).connect();
                        LockSupport.parkNanos(moment * 150_000L);
                    }
                }
            }
            Eventually.expect(
                    "the backends' threads end",
                    () -> Thread.getAllStackTraces().keySet().stream()
                            .noneMatch(thread -> thread.getName().startsWith("baton-") && !before.contains(thread)));
        } finally {
            System.setErr(original);
        }
        assertThat(log.toString(UTF_8)).doesNotContain("Event loop shut down?", "event executor terminated");
    }
}
