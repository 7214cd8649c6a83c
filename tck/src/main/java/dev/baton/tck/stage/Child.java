package dev.baton.tck.stage;

import dev.baton.Baton;
import dev.baton.core.Batons;
import dev.baton.spi.BackendProvider;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM that {@link Stage#launch} starts, and its way back to the stage. */
public final class Child {
    /** The environment variable that holds the name of the child's backend. */
    public static final String BACKEND = "BATON_TCK_BACKEND";

    private static final String PROVIDER = "BATON_TCK_PROVIDER";
    private static final String SERVERS = "BATON_TCK_URI";
    private static final String PREFIX = "BATON_TCK_PREFIX";

    private Child() {}

    /** In the child, returns a builder that has the backend, the servers and the key prefix. */
    public static Baton.Builder builder() {
        try {
            BackendProvider provider = Class.forName(System.getenv(PROVIDER))
                    .asSubclass(BackendProvider.class)
                    .getConstructor()
                    .newInstance();
            return Batons.builder(provider).uri(System.getenv(SERVERS)).keyPrefix(System.getenv(PREFIX));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("A provider needs a public constructor without arguments", e);
        }
    }

    /** Starts a child. Its errors go where this JVM's do. */
    public static Process start(BackendProvider provider, String uri, String prefix, Class<?> main, String... args) {
        ProcessBuilder child = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                "-cp",
                classPath(provider),
                main.getName());
        child.command().addAll(List.of(args));
        child.environment().put(BACKEND, provider.name());
        child.environment().put(PROVIDER, provider.getClass().getName());
        child.environment().put(SERVERS, uri);
        child.environment().put(PREFIX, prefix);
        try {
            return child.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String classPath(BackendProvider provider) {
        List<String> entries = new ArrayList<>(List.of(System.getProperty("java.class.path")));
        if (provider.getClass().getClassLoader() instanceof URLClassLoader loader) {
            for (URL url : loader.getURLs()) {
                entries.add(Path.of(URI.create(url.toString())).toString());
            }
        }
        return String.join(File.pathSeparator, entries);
    }
}
