package dev.baton.console.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.baton.Baton;
import dev.baton.ConnectionState;
import dev.baton.DataLoss;
import dev.baton.UnavailableException;
import dev.baton.console.ConsoleFixture;
import dev.baton.console.operator.Concern.Severity;
import dev.baton.console.operator.doctor.Checkup;
import dev.baton.console.operator.doctor.Finding;
import dev.baton.core.Batons;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.jedis.JedisBackendProvider;
import dev.baton.spi.Backend;
import dev.baton.spi.Endpoint.Topology;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Standalone;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What needs attention, and what the doctor can say through an application's own client. */
class OverviewTest {
    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    private static Supplier<Survey> finds(Severity severity, String name, boolean isComplete) {
        return () -> new Survey(
                List.of(), List.of(new Concern(severity, ObjectKind.QUEUE, name, "topic", "text")), isComplete);
    }

    private static List<String> findings(Baton baton) {
        return new Operator(baton)
                .checkup().results().stream()
                        .map(result -> result.check() + " " + result.finding().status() + " "
                                + result.finding().text())
                        .toList();
    }

    @Test
    void theMostUrgentComesFirstAndAFamilyThatFailsHidesNoOther() {
        Map<String, Supplier<Survey>> families = ImmutableMap.of(
                "A", finds(Severity.NOTICE, "paused", true),
                "B", finds(Severity.WARNING, "dying", false),
                "C",
                        () -> {
                            throw new UnavailableException("one primary is down");
                        },
                "D", finds(Severity.CRITICAL, "stalled", true));
        Overview overview =
                Overview.read(fixture.operator(), ListingQuery.first(1).waitingForAll(), families);
        ConnectionState degraded = new ConnectionState(
                ConnectionState.Status.DEGRADED,
                List.of(new ConnectionState.Problem(ConnectionState.Reason.NO_HINTS, "waiters poll")));
        Checkup checkup = new Checkup(
                Instant.EPOCH,
                List.of(
                        new Checkup.Result("node", "replicas", new Finding(Finding.Status.WARNING, "none")),
                        new Checkup.Result("node", "clock", new Finding(Finding.Status.RISK, "skewed"))));

        assertThat(overview.attention(degraded, Optional.of(checkup)))
                .map(item -> item.severity() + " " + item.source() + " " + item.name() + " " + item.topic())
                .containsExactly(
                        "CRITICAL overview C cannot be read",
                        "CRITICAL queue stalled topic",
                        "WARNING connection  no hints",
                        "WARNING doctor node clock",
                        "WARNING queue dying topic",
                        "NOTICE queue paused topic");
        assertThat(overview.isComplete()).isFalse();
    }

    @Test
    void anApplicationsClientChecksThePrimaryAndSaysThatItCannotCheckItsReplica() {
        try (Standalone servers = (Standalone) Deployment.start(Topology.STANDALONE);
                ConsoleFixture replicated = ConsoleFixture.on(servers)) {
            servers.addReplica();
            assertThat(findings(replicated.baton()))
                    .contains("waiting OK writes can wait for replicas")
                    .anyMatch(finding ->
                            finding.startsWith("connection UNKNOWN") && finding.endsWith("Run baton doctor"));
        }
    }

    @Test
    void theEmbeddedServerIsNamedAsSuch() {
        try (Baton baton = Baton.connect("embedded:" + fixture.prefix())) {
            assertThat(findings(baton))
                    .anyMatch(finding -> finding.startsWith("server WARNING it is in this process"))
                    .noneMatch(finding -> finding.contains("UNKNOWN"));
        }
    }

    @Test
    void aBackendThatSendsOnlyScriptsSaysWhatItCannotDo() {
        Backend whole = new JedisBackendProvider().open(fixture.servers().endpoint());
        Backend scriptsOnly = (Backend) Proxy.newProxyInstance(
                Backend.class.getClassLoader(),
                new Class<?>[] {Backend.class},
                (proxy, method, arguments) -> method.invoke(whole, arguments));
        try (Baton baton = Batons.builder(scriptsOnly)
                .keyPrefix(fixture.prefix())
                .acceptDataLoss(DataLoss.values())
                .connect()) {
            assertThat(findings(baton)).anyMatch(finding -> finding.startsWith("server UNKNOWN"));
            assertThat(Overview.read(new Operator(baton)).failures().values())
                    .singleElement()
                    .asString()
                    .contains("Administrator");
        }
    }
}
