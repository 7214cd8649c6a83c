package dev.baton.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds core's packages to the order that docs/architecture.md gives. It reads the sources, comments included. */
class ArchitectureTest {
    private static final Path SOURCES = Path.of("src/main/java/dev/baton/core");
    private static final Pattern PACKAGE = Pattern.compile("dev\\.baton\\.core\\.([a-z.]+)\\.[A-Z]");
    private static final List<String> FAMILIES = List.of("counter", "fleet", "limit", "lock", "queue", "script");

    /** A package may use only those before it, so there can be no cycle. The empty name is that of {@code Batons}. */
    private static final List<String> ORDER = List.of(
            "async",
            "common",
            "primary",
            "wait",
            "watch",
            "call",
            "store",
            "store.redis",
            "counter",
            "limit",
            "lock",
            "fleet",
            "queue",
            "script",
            "client",
            "");

    private record Source(String inPackage, String name, String text) {
        List<String> packagesUsed() {
            return PACKAGE.matcher(text)
                    .results()
                    .map(found -> found.group(1))
                    .filter(used -> !used.equals(inPackage))
                    .toList();
        }

        @Override
        public String toString() {
            return inPackage + "." + name;
        }
    }

    private final List<Source> sources = readSources();

    @Test
    void everyPackageHasItsPlaceInTheOrder() {
        assertThat(sources).extracting(Source::inPackage).hasSameElementsAs(ORDER);
    }

    @Test
    void aPackageUsesOnlyThoseBeforeIt() {
        assertThat(sources)
                .allSatisfy(source -> assertThat(source.packagesUsed())
                        .isSubsetOf(ORDER.subList(0, ORDER.indexOf(source.inPackage))));
    }

    @Test
    void aFamilyReachesTheServerOnlyThroughTheStore() {
        assertThat(sources)
                .filteredOn(source -> FAMILIES.contains(source.inPackage) || source.inPackage.equals("store"))
                .isNotEmpty()
                .allSatisfy(source -> {
                    assertThat(source.packagesUsed())
                            .filteredOn(used -> !(source.inPackage.equals("fleet") && used.equals("lock")))
                            .isSubsetOf("async", "common", "primary", "wait", "store");
                    assertThat(source.text).doesNotContain("dev.baton.lua", "dev.baton.spi");
                });
    }

    @Test
    void noEnumsOrderIsACodeOnTheWire() {
        assertThat(namesOfThoseWith("\\.ordinal\\(\\)|\\.values\\(\\)\\[|oneOf\\([\\w.]+\\.values\\(\\)"))
                .isEmpty();
    }

    /** The exceptions work on an application's own thread, before a client has started, or while it closes. */
    @Test
    void clocksThreadsAndChanceComeFromTheEnvironment() {
        assertThat(
                        namesOfThoseWith(
                                "System(\\.|::)(nanoTime|currentTimeMillis)|Instant\\.now|Random\\(|ThreadLocalRandom|new Thread(PoolExecutor)?\\("))
                .containsExactlyInAnyOrder(
                        "async.SystemEnvironment",
                        "async.Timers",
                        "async.BriefWaits",
                        "async.CallbackPool",
                        "async.HandlerThreads",
                        "client.Connector",
                        "client.LateBackend",
                        "client.Shutdown",
                        "lock.LockPair");
    }

    private List<String> namesOfThoseWith(String regex) {
        Predicate<String> matches = Pattern.compile(regex).asPredicate();
        return sources.stream()
                .filter(source -> matches.test(source.text))
                .map(Source::toString)
                .toList();
    }

    private static List<Source> readSources() {
        List<Source> all = new ArrayList<>();
        try (Stream<Path> files = Files.walk(SOURCES)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String inPackage = Joiner.on('.').join(SOURCES.relativize(file.getParent()));
                all.add(new Source(
                        inPackage, file.getFileName().toString().replace(".java", ""), Files.readString(file)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return all;
    }
}
