package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.DataLoss;
import dev.baton.counter.Account;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A ledger stays as it was when the server refuses its first hold or its journal. */
class RefusedFenceTest {
    @AutoClose
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    private final Server server = REDIS.dataNodes().get(0);

    @AutoClose
    private final Baton baton = Baton.builder()
            .uri(REDIS.uri())
            .backend("jedis")
            .acceptDataLoss(DataLoss.ON_RESTART)
            .connect();

    @Test
    void anAclWithoutRename() {
        requireNothingChanges(
                "acl",
                () -> server.command("ACL", "SETUSER", "default", "-rename"),
                () -> server.command("ACL", "SETUSER", "default", "+rename"),
                "can't run this command|no permissions");
    }

    @Test
    void fullMemory() {
        requireNothingChanges(
                "memory",
                () -> server.command("CONFIG", "SET", "maxmemory", "1"),
                () -> server.command("CONFIG", "SET", "maxmemory", "0"),
                "OOM");
    }

    private void requireNothingChanges(String name, Runnable refuse, Runnable allow, String reason) {
        Ledger ledger = baton.ledger(name);
        ledger.open("ann", -10);
        refuse.run();
        try {
            assertThatExceptionOfType(BatonException.class)
                    .isThrownBy(() -> ledger.hold("room", "ann", 10, ofDays(1)))
                    .withMessageMatching("(?s).*(" + reason + ").*");
            assertThatExceptionOfType(BatonException.class)
                    .isThrownBy(() -> ledger.journal().enable(10))
                    .withMessageMatching("(?s).*(" + reason + ").*");
            assertThat(ledger.account("ann").map(Account::held)).hasValue(0L);
        } finally {
            allow.run();
        }
        assertThat(server.command("TYPE", "baton:v1:ledger:{" + name + "}")).isEqualTo("hash");
        assertThat(ledger.journal().status()).isEmpty();
        assertThat(ledger.hold("room", "ann", 10, ofDays(1)).outcome()).isEqualTo(HoldResult.Outcome.APPLIED);
    }
}
