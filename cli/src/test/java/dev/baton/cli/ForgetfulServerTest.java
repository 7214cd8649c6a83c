package dev.baton.cli;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.RolledBackException;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The commands on a server that has forgotten, or can. */
class ForgetfulServerTest {
    @AutoClose
    private final Deployment redis = Deployment.start(STANDALONE);

    private final Server server = redis.dataNodes().get(0);

    @Test
    void onlyWhatReliesOnItsKeysRefusesAServerThatEvicts() {
        server.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
        server.command("CONFIG", "SET", "maxmemory", "1gb");
        String uri = "--uri=" + redis.uri();

        Run refused = Run.of("lock", uri, "job", "--", "true");
        assertThat(refused.code()).isEqualTo(BatonCommand.MISTAKE);
        assertThat(refused.err()).contains("maxmemory-policy noeviction", "--accept-data-loss");
        assertThat(Run.of("counters", "list", uri).code()).isZero();
        assertThat(Run.of("lock", uri, "--accept-data-loss", "On-Eviction, ON_RESTART", "job", "--", "true")
                        .code())
                .isZero();
        assertThat(Run.of("lock", uri, "--accept-data-loss", "always", "job", "--", "true")
                        .err())
                .contains("is none of on-failover");
    }

    @Test
    void anOperatorAcceptsALoss() {
        try (Baton baton = Baton.builder().uri(redis.uri()).backend("jedis").connect()) {
            Ledger bank = baton.ledger("bank");
            Inventory shop = baton.inventory("shop");
            bank.open("alice");
            shop.restock("hat", 1);
            server.command("CONFIG", "SET", "appendonly", "no");
            bank.deposit("wages", "alice", 5);
            shop.restock("hat", 1);
            server.restart();
            assertThatThrownBy(() -> bank.deposit("tip", "alice", 1)).isInstanceOf(RolledBackException.class);
            assertThatThrownBy(() -> shop.restock("hat", 1)).isInstanceOf(RolledBackException.class);

            assertThat(Run.on(redis.uri(), "ledgers", "list", "--json").columns("name", "account", "balance"))
                    .containsExactly("bank alice 0");
            assertThat(Run.on(redis.uri(), "stock", "status", "--json").columns("name", "rolled_back"))
                    .containsExactly("shop true");
            assertThat(Run.on(redis.uri(), "ledgers", "accept-loss", "bank", "-y")
                            .code())
                    .isZero();
            assertThat(Run.on(redis.uri(), "stock", "accept-loss", "shop", "-y").code())
                    .isZero();
            assertThat(Run.on(redis.uri(), "stock", "accept-loss", "shop", "-y").err())
                    .contains("was not refusing writes");

            assertThat(bank.deposit("tip", "alice", 1)).isEqualTo(Ledger.Outcome.APPLIED);
            shop.restock("hat", 1);
            assertThat(shop.stock("hat").orElseThrow().available()).isEqualTo(2);
        }
    }
}
