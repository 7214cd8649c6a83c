package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.core.client.Client;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.ObjectKind;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.queue.PayloadCodec;
import dev.baton.tck.server.Deployment;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class FleetCatalogTest implements Partitions.Listener {
    private static final String NAME = "a:{b}%";

    @Test
    void catalogFindsGroupsPartitionsCachesAndTheirLocks() {
        try (Deployment redis = Deployment.start(STANDALONE);
                Baton baton = Baton.builder().uri(redis.uri()).backend("jedis").connect()) {
            baton.group(NAME).join("member");
            baton.partitions(NAME, 4).join("member", this);
            baton.computeOnce(NAME, PayloadCodec.utf8(), Duration.ofMinutes(1))
                    .async()
                    .get("key:1", Duration.ZERO, () -> completedFuture("value"))
                    .join();

            Catalog catalog = Client.catalogOf(baton);
            for (ObjectKind kind : List.of(ObjectKind.GROUP, ObjectKind.PARTITIONS, ObjectKind.CACHE)) {
                assertThat(catalog.names(kind)).as(kind.word()).containsExactly(NAME);
            }
            assertThat(catalog.names(ObjectKind.COMPUTATION)).containsExactly("a%3A{b}%25:key:1");
            assertThat(catalog.names(ObjectKind.LOCK)).isEmpty();
        }
    }

    @Override
    public void onAssigned(List<PartitionLease> leases) {}

    @Override
    public void onRevoked(List<PartitionLease> leases) {}
}
