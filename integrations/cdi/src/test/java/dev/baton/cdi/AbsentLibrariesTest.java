package dev.baton.cdi;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.enterprise.context.ApplicationScoped;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs an application that has only Weld and MicroProfile Config. */
class AbsentLibrariesTest {
    private static final String OPTIONAL_JARS =
            "(?!baton-).*(ws\\.rs|servlet|tomcat|jersey|hk2|resteasy|health|micrometer"
                    + "|mutiny|vertx|jackson|quarkus|narayana|agroal).*\\.jar";

    @ApplicationScoped
    static class Worker {
        static final CompletableFuture<String> HANDLED = new CompletableFuture<>();

        @QueueListener("mail")
        @RateLimited(limits = "9/s")
        @Locked(key = "{address}")
        @Idempotent(key = "{address}")
        void send(String address) {
            HANDLED.complete(address);
        }

        public static void main(String[] args) {
            try (WeldContainer container =
                    Application.embedded().with(Worker.class).start()) {
                container
                        .select(BatonQueues.class)
                        .get()
                        .queue("mail", String.class)
                        .send("ann");
                assertThat(HANDLED).succeedsWithin(Duration.ofSeconds(30));
            }
            Application.embedded().with("baton.http.api.limits=1/s").assertRefused("baton.http would have no effect");
            Application.embedded().with("baton.monitored-queues=mail").assertRefused("no effect without Micrometer");
        }
    }

    @Test
    void itWorksAndRefusesTheSettingsThatNeedMore(@TempDir Path folder) throws Exception {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !new File(entry).getName().matches(OPTIONAL_JARS))
                .collect(joining(File.pathSeparator));
        Path log = folder.resolve("log");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", "-cp", classPath, Worker.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES))
                    .as("It ends by itself")
                    .isTrue();
            assertThat(process.exitValue()).as(Files.readString(log)).isZero();
        } finally {
            process.destroyForcibly();
        }
    }
}
