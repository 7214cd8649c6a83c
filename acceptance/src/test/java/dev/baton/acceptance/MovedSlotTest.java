package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.tck.server.Cluster;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A client's driver follows a slot to its new primary some seconds before the client's own map does. */
class MovedSlotTest {
    @AutoClose
    private final Cluster cluster = (Cluster) Deployment.start(CLUSTER);

    @Test
    void aWriteWaitsForTheReplicasOfItsNewPrimaryThoughTheOldOneHasNone() {
        Cluster.Migration migration = cluster.migrate("moved");
        String stays = nameOn(migration.from());
        String there = nameOn(migration.to());
        Server replica = cluster.replica(there);
        try (Baton baton = Baton.connect(cluster.uri() + "?backend=jedis")) {
            baton.counter(stays).add(1);
            baton.counter(there).add(1);
            migration.finish();
            replica.pause();

            // Of a busy client's writes only a few verify the settings, which would show the move.
            baton.counter(stays).add(1);
            CompletableFuture<Long> write = baton.counter("moved").async().add(1);
            Eventually.sleep(ofMillis(300));
            boolean isAcknowledgedAlone = write.isDone();
            replica.resume();

            assertThat(isAcknowledgedAlone).isFalse();
            assertThat(write).succeedsWithin(ofSeconds(10)).isEqualTo(1L);
        }
    }

    private String nameOn(Server primary) {
        return IntStream.range(0, 100)
                .mapToObj(number -> "counter" + number)
                .filter(name -> cluster.primary(name).equals(primary))
                .findFirst()
                .orElseThrow();
    }
}
