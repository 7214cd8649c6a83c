package dev.baton.tck;

import dev.baton.spi.BackendProvider;
import dev.baton.tck.run.Report;
import dev.baton.tck.run.Runner;
import dev.baton.tck.run.Settings;
import dev.baton.tck.run.Specification;
import dev.baton.tck.run.Trial;
import dev.baton.tck.run.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.opentest4j.TestAbortedException;

/**
 * Holds a backend to every rule of the specification, each as one JUnit test. Extend it, and name your provider:
 *
 * <pre>
 * class MyTckTest extends BackendTck {
 *     &#64;Override
 *     protected BackendProvider provider() {
 *         return new MyBackendProvider();
 *     }
 * }
 * </pre>
 *
 * <p>It starts servers from the program that {@code BATON_SERVER} names, or else from {@code redis-server} or
 * {@code valkey-server} on the PATH, and writes a report to {@code target/tck-NAME.html}. The system properties
 * {@code baton.tck.rule}, {@code baton.tck.seed}, {@code baton.tck.full} and {@code baton.tck.uri} choose rules, a
 * seed, the long run and a server of your own.
 */
public abstract class BackendTck {
    /** For subclasses. */
    protected BackendTck() {}

    /** Returns the provider under test. Other JVMs create one too, through its public constructor. */
    protected abstract BackendProvider provider();

    @TestFactory
    final Stream<DynamicTest> rules() {
        BackendProvider provider = provider();
        Settings settings = Settings.fromSystemProperties();
        String chosen = System.getProperty("baton.tck.rule");
        Runner runner = new Runner(settings);
        List<Trial> trials =
                runner.plan(provider, Specification.select(chosen == null ? List.of() : List.of(chosen.split(","))));
        System.out.println("Baton TCK for " + provider.name() + ": " + settings);
        Map<Trial, CompletableFuture<Verdict>> verdicts = runner.start(trials, System.out::println);
        return verdicts.entrySet().stream()
                .map(entry -> DynamicTest.dynamicTest(
                        entry.getKey().title() + ": "
                                + entry.getKey().clause().rule().text(),
                        () -> announce(entry.getValue().join(), settings)))
                .onClose(() -> {
                    try (runner) {
                        Report report = new Report(
                                settings,
                                verdicts.values().stream()
                                        .map(CompletableFuture::join)
                                        .toList(),
                                trial -> replay(trial, settings));
                        report.write(Path.of("target", "tck-" + provider.name() + ".html"));
                        System.out.println(report.summary());
                    }
                });
    }

    private void announce(Verdict verdict, Settings settings) {
        Trial trial = verdict.trial();
        if (verdict.status() == Verdict.Status.SKIPPED) {
            throw new TestAbortedException(verdict.reason());
        }
        if (verdict.status() == Verdict.Status.FAILED) {
            throw new AssertionError(
                    trial.title() + ": " + trial.clause().rule().text() + "\n" + verdict.reason() + "\nReplay: "
                            + replay(trial, settings),
                    verdict.thrown());
        }
    }

    private String replay(Trial trial, Settings settings) {
        return "mvn test -Dtest=" + getClass().getSimpleName() + " -Dsurefire.failIfNoSpecifiedTests=false"
                + " -Dbaton.tck.rule=" + trial.clause().id() + " -Dbaton.tck.seed=" + settings.seed()
                + (settings.full() ? " -Dbaton.tck.full=true" : "")
                + (settings.functions() ? " -Dbaton.tck.functions=true" : "")
                + (settings.uri() == null ? "" : " -Dbaton.tck.uri=YOUR_URI");
    }
}
