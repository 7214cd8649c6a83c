package dev.baton.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeterminismTest {
    private static final int SEEDS = Family.values().length;

    @Test
    void seedGivesTheSameTraceAgainAndInAnotherJvm() throws Exception {
        List<String> digests = Seeds.traceDigests(SEEDS);
        assertThat(digests).doesNotHaveDuplicates().isEqualTo(Seeds.traceDigests(SEEDS));

        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Process other = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        Seeds.class.getName(),
                        Integer.toString(SEEDS))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(other.inputReader(UTF_8).lines()).containsExactlyElementsOf(digests);
        assertThat(other.waitFor()).isZero();
    }
}
