package dev.baton.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.tck.server.Deployment;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * A block of Java in a manual.
 *
 * @param origin the file that it is an excerpt of, if it follows {@code <!-- from PATH -->}
 */
public record Sample(Optional<String> origin, String code) {
    private static final Pattern BLOCK = Pattern.compile("(?s)(?:<!-- from (\\S+) -->\n)?```java\n(.*?)```");
    private static final String IMPORTS = Stream.of(
                    "java.time",
                    "java.util",
                    "java.util.concurrent",
                    "java.util.concurrent.locks",
                    "java.sql",
                    "dev.baton",
                    "dev.baton.counter",
                    "dev.baton.fleet",
                    "dev.baton.limit",
                    "dev.baton.lock",
                    "dev.baton.queue",
                    "dev.baton.script",
                    "dev.baton.console",
                    "dev.baton.console.http",
                    "dev.baton.cron",
                    "dev.baton.guard",
                    "dev.baton.jackson",
                    "dev.baton.micrometer",
                    "io.micrometer.observation",
                    "dev.baton.jedis",
                    "dev.baton.embedded",
                    "com.fasterxml.jackson.databind")
            .map(name -> "import " + name + ".*;")
            .collect(joining());

    /** Returns the samples in a page's text. */
    public static List<Sample> in(String page) {
        return BLOCK.matcher(page)
                .results()
                .map(block -> new Sample(Optional.ofNullable(block.group(1)), block.group(2)))
                .toList();
    }

    /** Compiles it as a method's body, and runs that with a {@code baton} on the server, which it empties first. */
    public void run(Deployment redis, Path scratch) throws Exception {
        String body = code.replace("redis://localhost:6379", redis.uri());
        String method = body.contains("Baton baton =") ? "run(Baton unused)" : "run(Baton baton)";
        String source = "public class Sample { public static void " + method + " throws Exception {\n" + body + "}}";
        redis.dataNodes().get(0).command("FLUSHALL");
        System.setProperty("baton.backend", "jedis");
        try (URLClassLoader loader = compile(source, scratch);
                Baton baton = Baton.connect(redis.uri())) {
            loader.loadClass("Sample").getMethod("run", Baton.class).invoke(null, baton);
        } finally {
            System.clearProperty("baton.backend");
        }
    }

    /** Compiles a class named {@code Sample}, with the imports that the manual leaves out, and with assertions on. */
    public static URLClassLoader compile(String source, Path scratch) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "sample");
        Path file = Files.writeString(folder.resolve("Sample.java"), IMPORTS + source);
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StringWriter errors = new StringWriter();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            boolean compiles = javac.getTask(
                            errors, files, null, List.of("-proc:none"), null, files.getJavaFileObjects(file))
                    .call();
            assertThat(compiles).withFailMessage("%s", errors).isTrue();
        }
        URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
        loader.setDefaultAssertionStatus(true);
        return loader;
    }
}
