package dev.baton.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A jar without a {@code module-info.java} is compiled on the class path, where nothing is hidden from it. On a user's
 * module path it fails unless the packages that it imports are exported to it.
 */
class ModuleExportsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern AUTOMATIC_NAME = Pattern.compile("<module\\.name>(.+)</module\\.name>");
    private static final Pattern IMPORT = Pattern.compile("import (?:static )?(dev\\.baton[a-z.]*)\\.[A-Z]");

    @Test
    void eachAutomaticModuleMaySeeWhatItImports() throws IOException {
        List<ModuleDescriptor> declared = declaredModules();
        List<String> users = new ArrayList<>();
        List<String> hidden = new ArrayList<>();
        for (Path project : projects()) {
            Matcher name = AUTOMATIC_NAME.matcher(Files.readString(project.resolve("pom.xml")));
            if (name.find()) {
                String user = name.group(1);
                users.add(user);
                importedPackages(project).stream()
                        .filter(used -> declared.stream().anyMatch(module -> hides(module, used, user)))
                        .forEach(used -> hidden.add(used + " from " + user));
            }
        }
        assertThat(declared).extracting(ModuleDescriptor::name).contains("dev.baton", "dev.baton.core");
        assertThat(users).contains("dev.baton.console", "dev.baton.spring");
        assertThat(hidden).as("hidden packages").isEmpty();
    }

    private static boolean hides(ModuleDescriptor module, String used, String user) {
        return module.packages().contains(used)
                && module.exports().stream()
                        .filter(export -> export.source().equals(used))
                        .noneMatch(export ->
                                !export.isQualified() || export.targets().contains(user));
    }

    private static List<Path> projects() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> integrations = Files.list(ROOT.resolve("integrations"))) {
            return Stream.concat(top, integrations)
                    .filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
                    .toList();
        }
    }

    private static List<ModuleDescriptor> declaredModules() throws IOException {
        return projects().stream()
                .filter(project -> Files.exists(project.resolve("src/main/java/module-info.java")))
                .flatMap(project -> ModuleFinder.of(project.resolve("target/classes")).findAll().stream())
                .map(module -> module.descriptor())
                .toList();
    }

    private static Set<String> importedPackages(Path project) throws IOException {
        Set<String> packages = new TreeSet<>();
        try (Stream<Path> files = Files.walk(project.resolve("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                IMPORT.matcher(Files.readString(file)).results().forEach(found -> packages.add(found.group(1)));
            }
        }
        return packages;
    }
}
