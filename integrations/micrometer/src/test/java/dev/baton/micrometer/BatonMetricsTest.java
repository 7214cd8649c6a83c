package dev.baton.micrometer;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.embedded.EmbeddedServer;
import dev.baton.junit.BatonExtension;
import dev.baton.junit.BatonFixture;
import dev.baton.limit.Limit;
import dev.baton.lock.Lease;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import io.micrometer.core.instrument.search.Search;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(BatonExtension.class)
class BatonMetricsTest {
    @Test
    void everyEventHasAMeterAndNoNameOrSubjectIsATag(BatonFixture fixture) throws InterruptedException {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        BatonMetrics metrics = new BatonMetrics();
        metrics.bindTo(registry);
        Baton baton = fixture.connect(settings -> settings.listener(metrics));
        WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8());
        metrics.monitor(mail);
        mail.offerAll(Collections.nCopies(3, Message.of("hello")));
        mail.poll().orElseThrow().ack();
        Lease lease = baton.lock("secret").acquire();
        fixture.loseLeases(baton.lock(lease.name()));
        baton.limiter("api", Limit.parse("1/h")).tryAcquire("secret");
        assertThat(registry.get("baton.queue.messages")
                        .tag("state", "ready")
                        .gauge()
                        .value())
                .isEqualTo(2);
        assertThat(registry.get("baton.queue.lag").timeGauge().value(SECONDS)).isBetween(29.0, 60.0);
        List<String> names = List.of(
                "baton.calls",
                "baton.script.reloads",
                "baton.lock.wait",
                "baton.lock.hold",
                "baton.lock.lost",
                "baton.limiter.decisions",
                "baton.queue.deliveries");
        for (int i = 0;
                i < 2000 && names.stream().anyMatch(name -> registry.find(name).meter() == null);
                i++) {
            Thread.sleep(10);
        }
        assertThat(registry.getMetersAsString()).contains(names).doesNotContain("secret");
        await().until(() -> registry.get("baton.lock.lost").counter().count() == 1);
    }

    @Test
    @Timeout(60)
    void gaugesFollowTheConnectionsState() throws InterruptedException {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        BatonMetrics metrics = new BatonMetrics();
        metrics.bindTo(registry);
        try (Baton baton =
                Baton.builder().uri("embedded:gauges").listener(metrics).connect()) {
            awaitRaised(registry, "connected");
            EmbeddedServer.named("gauges").setFailing(true);
            awaitRaised(registry, "down", "unavailable");
            EmbeddedServer.named("gauges").setFailing(false);
            awaitRaised(registry, "connected");
            assertThat(baton.state().problems()).isEmpty();
        }
    }

    @Test
    @Timeout(60)
    void gaugesShowAnOutageOnlyOnceAClientHasToldOfIt() throws InterruptedException {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        BatonMetrics metrics = new BatonMetrics();
        metrics.bindTo(registry);
        assertThat(Search.in(registry).gauges()).allMatch(gauge -> gauge.value() == 0);

        Baton.Builder builder = Baton.builder().uri("embedded:late").listener(metrics);
        EmbeddedServer.named("late").setFailing(true);
        try (Baton baton = builder.startWhileDown(true).connect()) {
            awaitRaised(registry, "down", "unavailable");
            assertThat(baton.state().problems()).hasSize(1);
        }
    }

    private static void awaitRaised(SimpleMeterRegistry registry, String... tags) throws InterruptedException {
        while (!Search.in(registry).gauges().stream()
                .filter(gauge -> gauge.value() == 1)
                .map(gauge -> gauge.getId().getTags().get(0).getValue())
                .sorted()
                .toList()
                .equals(List.of(tags))) {
            Thread.sleep(10);
        }
    }
}
