package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.baton.tck.server.Deployment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

    /** A link within the project: its file, which is empty for the same page, and perhaps a heading. */
    private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]+))?\\)");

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
            for (Sample sample : Sample.in(Files.readString(page))) {
                tests.add(dynamicTest(page.getFileName() + " Sample" + tests.size(), () -> {
                    if (sample.origin().isEmpty()) {
                        sample.run(redis, folder);
                    } else {
                        assertThat(Files.readString(ROOT.resolve(sample.origin().orElseThrow())))
                                .containsIgnoringWhitespaces(sample.code());
                    }
                }));
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    @Test
    void linksLeadSomewhere() throws IOException {
        for (Path page : pages()) {
            for (MatchResult link :
                    LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(anchorsOf(target))
                            .as("the link %s in %s", link.group(), page)
                            .contains(link.group(2));
                }
            }
        }
    }

    /** Returns the names that a Markdown viewer gives to a page's headings. */
    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}
