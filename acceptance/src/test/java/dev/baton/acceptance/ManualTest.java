package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.baton.Baton;
import dev.baton.tck.server.Deployment;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks the manual's Java. A block that follows {@code <!-- from PATH -->} must be part of that file, which has tests
 * of its own. Any other is compiled and run as a method's body, with a {@code baton} on a real server.
 */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("(?s)(?:<!-- from (\\S+) -->\n)?```java\n(.*?)```");
    private static final String IMPORTS = Stream.of(
                    "java.time",
                    "java.util",
                    "java.util.concurrent",
                    "java.util.concurrent.locks",
                    "java.sql",
                    "dev.baton",
                    "dev.baton.counter",
                    "dev.baton.limit",
                    "dev.baton.lock",
                    "dev.baton.queue",
                    "dev.baton.script",
                    "dev.baton.cron",
                    "dev.baton.jackson",
                    "dev.baton.jedis",
                    "dev.baton.embedded",
                    "com.fasterxml.jackson.databind")
            .map(name -> "import " + name + ".*;")
            .collect(joining());

    @AutoClose
    private final Deployment redis = Deployment.start(STANDALONE);

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md", "CONTRIBUTING.md").map(ROOT::resolve),
                            docs.filter(page -> page.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    @TestFactory
    List<DynamicTest> samplesWork(@TempDir Path folder) throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages()) {
            BLOCK.matcher(Files.readString(page)).results().forEach(block -> {
                String name = "Sample" + tests.size();
                tests.add(dynamicTest(page.getFileName() + " " + name, () -> {
                    if (block.group(1) == null) {
                        run(folder, name, block.group(2));
                    } else {
                        assertThat(Files.readString(ROOT.resolve(block.group(1))))
                                .containsIgnoringWhitespaces(block.group(2));
                    }
                }));
            });
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private void run(Path folder, String name, String sample) throws Exception {
        String body = sample.replace("redis://localhost:6379", redis.uri());
        String method = body.contains("Baton baton =") ? "run(Baton unused)" : "run(Baton baton)";
        Path source = Files.writeString(
                folder.resolve(name + ".java"),
                IMPORTS + "public class " + name + " { public static void " + method + " throws Exception {\n" + body
                        + "}}");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-encoding", "UTF-8", source.toString()))
                .as(sample)
                .isZero();
        redis.dataNodes().get(0).command("FLUSHALL");
        System.setProperty("baton.backend", "jedis");
        try (Baton baton = Baton.connect(redis.uri());
                URLClassLoader loader =
                        new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            loader.setDefaultAssertionStatus(true);
            loader.loadClass(name).getMethod("run", Baton.class).invoke(null, baton);
        } finally {
            System.clearProperty("baton.backend");
        }
    }

    @Test
    void linksLeadSomewhere() throws IOException {
        for (Path page : pages()) {
            Pattern.compile("]\\(([^):#]+)[)#]")
                    .matcher(Files.readString(page))
                    .results()
                    .forEach(link -> assertThat(page.resolveSibling(link.group(1)))
                            .as("a link in %s", page)
                            .exists());
        }
    }
}
