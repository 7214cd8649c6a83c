package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.counter.BulkDeduplicator;
import dev.baton.tck.server.Deployment;
import java.util.List;
import org.junit.jupiter.api.Test;

class BulkDeduplicatorRightsTest {
    /** The first release's manual did not give that right. A script that missed it half way would use keys up. */
    @Test
    void needsNoRightToRename() {
        try (Deployment deployment = Deployment.start(STANDALONE);
                Baton baton = Baton.connect(deployment.uri() + "?backend=jedis")) {
            deployment.primary("any").command("ACL", "SETUSER", "default", "-rename");
            BulkDeduplicator pages = baton.bulkDeduplicator("pages", ofMinutes(10));
            assertThat(pages.firstSeen(List.of("/a"))).containsExactly("/a");
            assertThat(pages.firstSeen(List.of("/a", "/b"))).containsExactly("/b");
        }
    }
}
