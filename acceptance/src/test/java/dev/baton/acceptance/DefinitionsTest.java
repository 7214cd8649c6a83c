package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.server.Eventually.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.BatonListener;
import dev.baton.core.client.Client;
import dev.baton.core.store.LimiterCatalog;
import dev.baton.limit.Limit;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** How limiters' definitions are published, where the rules of the TCK do not look. */
class DefinitionsTest {
    private static final Limit HOURLY = Limit.parse("5000 per 1h fixed").withName("free plan, für alle");

    @AutoClose
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    private final String name = UUID.randomUUID().toString();
    private final Server server = REDIS.dataNodes().get(0);
    private final CountedCalls publications = new CountedCalls();

    @AutoClose
    private final Baton application = connect(publications);

    @AutoClose
    private final Baton operator = connect(new CountedCalls());

    @Test
    void aHandleForEachRequestPublishesOnce() {
        for (int request = 0; request < 200; request++) {
            application.limiter(name, HOURLY).tryAcquire("user" + request);
        }
        application.close();

        assertThat(published()).containsExactly(List.of(HOURLY));
        expect("the listener hears of the call", () -> publications.count.get() > 0);
        assertThat(publications.count).hasValue(1);
    }

    @Test
    void aPlanForEachTenantIsBoundedAndAProcessThatEndsStillPublishes() {
        for (int round = 0; round < 2; round++) {
            try (Baton shortLived = connect(publications)) {
                for (int tenant = 1; tenant <= 60; tenant++) {
                    shortLived
                            .limiter(name, Limit.parse((100 * round + tenant) + "/h"))
                            .tryAcquire("tenant");
                }
            }
        }

        assertThat(published()).hasSize(LimiterCatalog.MOST_DEFINITIONS).contains(List.of(Limit.parse("160/h")));
        assertThat(server.command("HLEN", key())).isEqualTo((long) LimiterCatalog.MOST_DEFINITIONS);
    }

    @Test
    void definitionsComeBackAfterAFlushWithNoFurtherRequest() {
        application.limiter(name, HOURLY).tryAcquire("user");
        expect("the limits are published", () -> !published().isEmpty());

        server.command("FLUSHALL");

        expect("the limits are published again", () -> published().equals(List.of(List.of(HOURLY))));
    }

    @Test
    void anAclThatDeniesTheDefinitionsHarmsNoRequest() {
        server.command(
                "ACL",
                "SETUSER",
                name,
                "on",
                ">secret",
                "+@all",
                "allchannels",
                "~baton:v1:server:*",
                "~baton:v1:clock:*",
                "~baton:v1:nothing:*",
                "~baton:v1:limit:{*:user}*");
        CountedCalls denied = new CountedCalls();
        try (Baton restricted = Baton.builder()
                .uri(REDIS.uri().replace("://", "://" + name + ":secret@"))
                .backend("jedis")
                .listener(denied)
                .connect()) {
            assertThat(restricted.limiter(name, HOURLY).tryAcquire("user").allowed())
                    .isTrue();
            expect("the server has refused the call", () -> denied.count.get() == 1);

            assertThat(restricted.limiter(name, HOURLY).tryAcquire("user").remaining())
                    .isEqualTo(4998);
            assertThat(restricted.state().status())
                    .isEqualTo(application.state().status());
            assertThat(published()).isEmpty();
        }
    }

    private String key() {
        return "baton:v1:limit:{" + name + ":}:#definitions";
    }

    private List<List<Limit>> published() {
        return Client.catalogOf(operator).limiter(name).definitions().join().stream()
                .map(LimiterCatalog.Definition::limits)
                .toList();
    }

    private static Baton connect(CountedCalls listener) {
        return Baton.builder()
                .uri(REDIS.uri())
                .backend("jedis")
                .listener(listener)
                .connect();
    }

    private static final class CountedCalls implements BatonListener {
        final AtomicInteger count = new AtomicInteger();

        @Override
        public void onCall(String operation, Duration elapsed, BatonException failure) {
            if (operation.equals("limit/publish")) {
                count.incrementAndGet();
            }
        }
    }
}
