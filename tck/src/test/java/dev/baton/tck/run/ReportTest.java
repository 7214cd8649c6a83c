package dev.baton.tck.run;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import dev.baton.spi.Subscriber;
import dev.baton.tck.stage.Breach;
import dev.baton.tck.stage.Need;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

class ReportTest {
    private static final Settings OWN_SERVERS = new Settings(7, false, false, null);

    private static final BackendProvider PROVIDER = new BackendProvider() {
        @Override
        public String name() {
            return "<mine>";
        }

        @Override
        public boolean supports(Endpoint endpoint) {
            return true;
        }

        @Override
        public Backend open(Endpoint endpoint) {
            throw new UnsupportedOperationException();
        }
    };

    /** Returns the report of a run in which each trial threw what the function gives. */
    private static Report report(Settings settings, List<Clause> clauses, Function<Trial, Throwable> thrown) {
        List<Verdict> verdicts = clauses.stream()
                .flatMap(clause -> Stream.of(clause.rule().on()).map(on -> new Trial(PROVIDER, clause, on)))
                .map(trial -> new Verdict(
                        trial,
                        Duration.ZERO,
                        thrown.apply(trial),
                        "",
                        trial.clause().needs(Need.PUB_SUB) ? Set.of(Subscriber.class) : Set.of()))
                .toList();
        return new Report(settings, verdicts, trial -> "replay");
    }

    private static Throwable skip() {
        return new TestAbortedException("The backend lacks what the rule needs");
    }

    private static String firstLine(Report report) {
        return report.summary().lines().findFirst().orElseThrow();
    }

    @Test
    void aBackendIsCertifiedOnlyForWhatItPassed(@TempDir Path folder) {
        Report report =
                report(OWN_SERVERS, Specification.all(), trial -> trial.topology() == STANDALONE ? null : skip());
        assertThat(firstLine(report))
                .isEqualTo("<mine> is certified for standalone servers, as Subscriber. Not covered: sentinel, cluster,"
                        + " ReplicaWaiter, FailureDetector, Administrator, FunctionCaller and MultiSlotCaller.");
        report.write(folder.resolve("report.html"));
        assertThat(folder.resolve("report.html"))
                .content(UTF_8)
                .contains("</h1>\n<p class=\"certification passed\">&lt;mine&gt; is certified for standalone");
    }

    @Test
    void anAbilityWhoseRulesWereSkippedIsNotCertified() {
        Report report =
                report(OWN_SERVERS, Specification.all(), trial -> trial.clause().needs(Need.PUB_SUB) ? skip() : null);
        assertThat(firstLine(report))
                .startsWith(
                        "<mine> is certified for standalone, sentinel and cluster servers, with no optional ability.");
    }

    @Test
    void oneFailureIsEnough() {
        Report report = report(
                OWN_SERVERS,
                Specification.all(),
                trial -> trial.title().equals("SPI-22 on cluster") ? new AssertionError("wrong") : null);
        assertThat(firstLine(report)).isEqualTo("<mine> is NOT certified. It fails SPI-22 on cluster.");
    }

    @Test
    void aRunThatLeavesRulesOutCertifiesNothing() {
        assertThat(firstLine(report(OWN_SERVERS, Specification.select(List.of("SPI-1")), trial -> null)))
                .startsWith("<mine> broke no rule, but this run cannot certify it: it chose 1 of the");
        assertThat(firstLine(report(new Settings(7, false, false, "redis://host"), Specification.all(), trial -> null)))
                .endsWith("cannot certify it: it skipped the rules that would disturb the given server.");
        assertThat(firstLine(report(OWN_SERVERS, Specification.all(), trial -> skip())))
                .endsWith("cannot certify it: every rule was skipped.");
    }

    @Test
    void aFailureSaysOnceWhatTheNetworkDid() {
        Trial trial = new Trial(PROVIDER, Specification.all().get(0), STANDALONE);
        Verdict plain = new Verdict(trial, Duration.ZERO, new AssertionError("Too late"), "stood still", Set.of());
        assertThat(plain.reason()).isEqualTo("Too late\nThe network stood still.");
        assertThat(plain.frames()).startsWith("\tat ");

        Breach breach = new Breach("hung", "stood still", "returned", null);
        assertThat(new Verdict(trial, Duration.ZERO, breach, "stood still", Set.of()).reason())
                .isEqualTo("The backend hung.\nThe network stood still.\nThe backend should have returned.");
    }
}
