package dev.baton.drivers;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.lettuce.LettuceBaton;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import io.lettuce.core.RedisClient;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first connection in a JVM, which a class loader of its own stands for. */
class FirstConnectionTest {
    private static final Duration DEFAULT_CALL_TIMEOUT = ofSeconds(5);

    /** Runs inside the other class loader. */
    public static final class Application implements Consumer<String> {
        @Override
        public void accept(String uri) {
            Baton.connect(uri).close();
        }
    }

    /** Runs inside the other class loader too. */
    public static final class ApplicationWithLettuce implements Consumer<String> {
        @Override
        public void accept(String uri) {
            try (RedisClient client = RedisClient.create(uri)) {
                LettuceBaton.wrap(client).callTimeout(ofSeconds(1)).connect().close();
            }
        }
    }

    /** Lettuce itself would wait for a minute. */
    @Test
    void aSilentServerDoesNotPassForAWrappedDriverThatIsSlowToLoad() throws Exception {
        try (Deployment server = Deployment.start(STANDALONE)) {
            server.primary("").pause();
            ClassLoader fresh = new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader());
            assertThatThrownBy(() -> connect(fresh, ApplicationWithLettuce.class, server.uri()))
                    .hasMessageContaining("no answer within 1000 ms");
        }
    }

    /** Takes longer than the call timeout over the first class of the driver that connecting needs. */
    @ParameterizedTest
    @ValueSource(strings = {"jedis", "lettuce", "redisson"})
    void aDriverThatIsSlowToLoadStillConnects(String driver) throws Exception {
        AtomicBoolean stalled = new AtomicBoolean();
        // It is not closed, since the driver's threads still load classes as they end.
        ClassLoader starved = new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (Thread.currentThread().getName().equals("baton-connect")
                        && name.contains("." + driver + ".")
                        && !stalled.getAndSet(true)) {
                    Eventually.sleep(DEFAULT_CALL_TIMEOUT.plusSeconds(1));
                }
                return super.findClass(name);
            }
        };
        try (Deployment server = Deployment.start(STANDALONE)) {
            connect(starved, Application.class, server.uri() + "?backend=" + driver);
            assertThat(stalled).isTrue();
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "baton.lettuce7.jar", matches = ".+")
    void lettuce7BesideAnOlderNettyIsNamedAsTheConflict() throws Exception {
        URL lettuce7 = Path.of(System.getProperty("baton.lettuce7.jar")).toUri().toURL();
        URL[] jars = Stream.of(classPath())
                .map(jar -> jar.getPath().contains("lettuce-core") ? lettuce7 : jar)
                .toArray(URL[]::new);
        try (Deployment server = Deployment.start(STANDALONE);
                URLClassLoader mixed = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> connect(mixed, Application.class, server.uri() + "?backend=lettuce"))
                    .hasToString("dev.baton.ConfigurationException: Lettuce 7 needs Netty 4.2, and an older Netty was"
                            + " found. Import io.netty:netty-bom 4.2. If a framework such as Quarkus decides the"
                            + " version of Netty, add the dependency io.lettuce:lettuce-core:6.6.0.RELEASE instead");
        }
    }

    @SuppressWarnings("unchecked")
    private static void connect(ClassLoader loader, Class<?> main, String uri) throws ReflectiveOperationException {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            Object application =
                    loader.loadClass(main.getName()).getConstructor().newInstance();
            ((Consumer<String>) application).accept(uri);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static URL[] classPath() throws MalformedURLException {
        List<URL> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            entries.add(Path.of(entry).toUri().toURL());
        }
        return entries.toArray(URL[]::new);
    }
}
