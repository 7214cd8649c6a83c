package dev.baton.cdi;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.baton.Baton;
import dev.baton.tck.server.Deployment;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.Test;

/** The guards need nothing but CDI and MicroProfile Config, so this runs them in a process without the other libraries. */
class BareContainerTest {
    private static final Pattern OPTIONAL = Pattern.compile(
            "mutiny|vertx|jackson-|quarkus|narayana|agroal|micrometer|health|jakarta\\.ws\\.rs|resteasy|jersey");

    static class Application {
        private int runs;

        @Produces
        @Singleton
        static Baton baton() {
            return Baton.connect(System.getProperty("server"));
        }

        static void close(@Disposes Baton baton) {
            baton.close();
        }

        @RateLimited(limits = "9/s")
        @Locked(key = "order:{id}")
        @Idempotent(key = "{id}")
        CompletableFuture<String> ship(String id) {
            return CompletableFuture.completedFuture(CurrentLease.get().name() + " run " + ++runs);
        }
    }

    static class Main {
        public static void main(String[] unused) {
            try (WeldContainer container = GuardedContainers.start(Application.class)) {
                Application application = container.select(Application.class).get();
                System.out.println(application.ship("7").join() + ", "
                        + application.ship("7").join());
            }
        }
    }

    @Test
    void guardsWorkWithoutAnyOptionalLibrary() throws Exception {
        String classPath = Splitter.on(File.pathSeparator)
                .splitToStream(System.getProperty("java.class.path"))
                .filter(entry -> !OPTIONAL.matcher(new File(entry).getName()).find())
                .collect(Collectors.joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        try (Deployment redis = Deployment.start(STANDALONE)) {
            Process process = new ProcessBuilder(
                            java,
                            "-XX:TieredStopAtLevel=1",
                            "-Dserver=" + redis.uri(),
                            "-cp",
                            classPath,
                            Main.class.getName())
                    .redirectErrorStream(true)
                    .start();

            assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                    .contains("order:7 run 1, order:7 run 1");
            assertThat(process.waitFor()).isZero();
        }
    }
}
