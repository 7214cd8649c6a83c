package dev.baton.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class BenchCommandTest {
    @Test
    void aRaceOfEachFamilyAndTheConsoleRun(@TempDir Path folder) {
        Path json = folder.resolve("run.json");
        assertThat(BenchCommand.run(
                        "--smoke", "--short", "--json", json.toString(), "lock-hot", "limit-hot", "stock-hot", "queue"))
                .isZero();
        assertThat(json).content(UTF_8).contains("lock-hot ratios");
        assertThat(BenchCommand.run("--smoke", "--json", json.toString(), "console"))
                .isZero();
        assertThat(json).content(UTF_8).contains("limit-subject");
    }

    @Test
    @EnabledIfSystemProperty(named = "baton.tck.full", matches = "true", disabledReason = "It belongs to the long run")
    void everyWorkloadRunsAndChecksItsResult(@TempDir Path folder) {
        Path json = folder.resolve("run.json");
        Path chart = folder.resolve("run.svg");
        assertThat(BenchCommand.run("--smoke", "--json", json.toString(), "--chart", chart.toString()))
                .isZero();
        assertThat(json)
                .content(UTF_8)
                .contains("lock-hot ratios", "bytes per subject", "queued messages", "limit-subject");
        assertThat(chart).content(UTF_8).contains("Baton on jedis");
    }

    @Test
    @EnabledIfSystemProperty(named = "baton.tck.full", matches = "true", disabledReason = "It belongs to the long run")
    void aReplicaBringsInTheOptedOutTwin(@TempDir Path folder) {
        Path json = folder.resolve("run.json");
        assertThat(BenchCommand.run("--smoke", "--layout", "replicated", "--json", json.toString(), "lock-free-64"))
                .isZero();
        assertThat(json).content(UTF_8).contains("Baton on jedis / opted out on jedis", " / RLock");
    }

    @Test
    @EnabledIfSystemProperty(named = "baton.tck.full", matches = "true", disabledReason = "It belongs to the long run")
    void soakRuns() {
        assertThat(BenchCommand.run("--smoke", "soak")).isZero();
    }
}
