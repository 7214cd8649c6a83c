package dev.baton.console.operator.doctor;

import static java.time.Duration.ofSeconds;

import com.google.common.net.HostAndPort;
import dev.baton.Baton;
import dev.baton.Durations;
import dev.baton.UnavailableException;
import dev.baton.console.operator.doctor.Checkup.Result;
import dev.baton.console.operator.doctor.Finding.Status;
import dev.baton.core.client.Diagnostics;
import dev.baton.core.store.Catalog;
import dev.baton.spi.Administrator;
import dev.baton.spi.Backend;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** One run of the checks, which changes nothing. {@link NodeChecks} has those of one node. */
public final class Doctor {
    /** A client calls its hints lost after three seconds without one. */
    private static final Duration HINT_PATIENCE = ofSeconds(6);

    private static final String WHOLE_DEPLOYMENT = "all";

    private final Baton baton;
    private final Catalog catalog;
    private final DoctorSettings settings;
    private final Diagnostics diagnostics;
    private final List<Result> results = new ArrayList<>();
    private final List<Long> clockOffsets = new ArrayList<>();

    private Doctor(Baton baton, Catalog catalog, DoctorSettings settings) {
        this.baton = baton;
        this.catalog = catalog;
        this.settings = settings;
        this.diagnostics = new Diagnostics(baton);
    }

    /**
     * Makes every check that the client's backend allows, and reports the others as not verified. It blocks.
     *
     * @throws UnavailableException if no primary answers
     */
    public static Checkup examine(Baton baton, Catalog catalog, DoctorSettings settings) {
        return new Doctor(baton, catalog, settings).run();
    }

    private Checkup run() {
        Optional<Administrator> admin = diagnostics.administrator();
        if (diagnostics.isServerSimulated()) {
            report(
                    WHOLE_DEPLOYMENT,
                    "server",
                    new Finding(
                            Status.WARNING,
                            "it is in this process, and keeps nothing when that ends. Use it for tests and demos"));
        } else if (admin.isEmpty()) {
            report(
                    WHOLE_DEPLOYMENT,
                    "server",
                    Finding.notVerified("this client's backend sends only scripts. Run baton doctor"));
        } else {
            examinePrimaries(Node.primariesOf(admin.get()));
        }
        check(WHOLE_DEPLOYMENT, "hints", this::hints);
        check(WHOLE_DEPLOYMENT, "locks", this::pause);
        return new Checkup(Instant.now(), List.copyOf(results));
    }

    private void examinePrimaries(List<Node> primaries) {
        List<UnavailableException> silences = new ArrayList<>();
        for (Node primary : primaries) {
            NodeChecks checks = checksOf(primary);
            Optional<UnavailableException> silence = checks.silence();
            if (silence.isEmpty()) {
                examinePrimary(primary.name(), checks);
            } else {
                silences.add(silence.get());
                report(
                        primary.name(),
                        "connection",
                        new Finding(Status.RISK, silence.get().getMessage() + ". Its slots are not served"));
            }
        }
        if (!silences.isEmpty() && silences.size() == primaries.size()) {
            throw silences.get(0);
        }
    }

    private void examinePrimary(String name, NodeChecks checks) {
        examineNode(name, checks);
        check(name, "writes", checks::writes);
        check(name, "memory", checks::memory);
        check(name, "replicas", checks::replicas);
        if (checks.isInCluster()) {
            check(name, "slots", checks::slots);
        }
        List<HostAndPort> replicas = checks.replicaAddresses();
        if (!replicas.isEmpty()) {
            check(name, "waiting", checks::waiting);
        }
        replicas.forEach(this::examineReplica);
    }

    private void examineReplica(HostAndPort address) {
        if (settings.replicaConnector().isEmpty()) {
            report(
                    address.toString(),
                    "connection",
                    Finding.notVerified("an application's client does not connect to replicas. Run baton doctor"));
            return;
        }
        try (Backend backend = settings.replicaConnector().get().apply(address)) {
            Node replica = Node.primariesOf((Administrator) backend).get(0);
            NodeChecks checks = checksOf(replica);
            Optional<UnavailableException> silence = checks.silence();
            if (silence.isEmpty()) {
                examineNode(replica.name(), checks);
                check(replica.name(), "link", checks::link);
            } else {
                // A hosted service seldom lets clients reach its replicas.
                report(
                        replica.name(),
                        "connection",
                        Finding.notVerified(String.valueOf(silence.get().getMessage())));
            }
        }
    }

    private void examineNode(String name, NodeChecks checks) {
        check(name, "version", checks::version);
        check(name, "eviction", checks::eviction);
        check(name, "persistence", checks::persistence);
        check(name, "rights", checks::rights);
        check(name, "scripts", checks::infoInScripts);
        check(name, "connections", checks::connections);
        check(name, "round trip", checks::roundTrip);
        check(name, "clock", () -> checks.clock(clockOffsets));
    }

    private Finding hints() {
        try {
            return diagnostics
                    .whyNoHints(HINT_PATIENCE)
                    .join()
                    .map(why -> new Finding(Status.WARNING, why))
                    .orElse(Finding.ok("what a script publishes arrives"));
        } catch (CompletionException e) {
            return Finding.notVerified("the script that publishes could not be run");
        }
    }

    private Finding pause() {
        Duration left = diagnostics.pauseLeft();
        return left.isZero()
                ? Finding.ok("not paused")
                : new Finding(
                        Status.WARNING,
                        "paused for another " + Durations.format(left)
                                + ", since the server may have forgotten leases. That ends by itself");
    }

    private NodeChecks checksOf(Node node) {
        return new NodeChecks(baton, catalog, settings, node);
    }

    private void check(String node, String name, Supplier<Finding> check) {
        try {
            report(node, name, check.get());
        } catch (UnavailableException e) {
            report(node, name, Finding.notVerified(String.valueOf(e.getMessage())));
        }
    }

    private void report(String node, String check, Finding finding) {
        results.add(new Result(node, check, finding));
    }
}
