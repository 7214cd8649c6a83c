package dev.baton.spring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.small.SmallApplication;
import com.google.common.base.Splitter;
import dev.baton.BatonListener;
import java.io.File;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.BeanUtils;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;

/** The hints for a native image, and an application that was processed ahead of time and has only MVC beside Baton. */
class AheadOfTimeTest {
    private static final Pattern OPTIONAL_LIBRARIES = Pattern.compile(
            ".*/(kotlin|reactor|reactive-streams|rxjava|lettuce|redisson|netty|r2dbc|hibernate|h2-|jakarta\\.persistence|HikariCP|micrometer-(core|jakarta|tracing)"
                    + "|brave|baton-console"
                    + "|spring-(webflux|tx|orm|jdbc|r2dbc|data|security|integration|messaging)"
                    + "|spring-boot-(actuator|health|webflux|reactor|netty|data|jdbc|sql|transaction|persistence|micrometer))[^/]*\\.jar");

    @Test
    @SuppressWarnings({"removal", "deprecation"}) // Spring 7 has renamed the predicate for a method
    void hintsCoverScriptsBackendsListenersAndTheTypesOfAnnotatedMethods() {
        DefaultGenerationContext generation = newGenerationContext();
        try (var context = new AnnotationConfigApplicationContext()) {
            context.register(JsonTest.Shipping.class, JsonTest.Till.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }
        assertThat(generation.getRuntimeHints())
                .matches(RuntimeHintsPredicates.resource().forResource("dev/baton/lua/lock/acquire.lua"))
                .matches(RuntimeHintsPredicates.resource().forResource("dev/baton/embedded/host.lua"))
                .matches(RuntimeHintsPredicates.resource()
                        .forResource("META-INF/services/dev.baton.spi.BackendProvider"))
                .matches(RuntimeHintsPredicates.proxies().forInterfaces(BatonListener.class))
                .matches(RuntimeHintsPredicates.reflection().onType(Mono.class))
                .matches(RuntimeHintsPredicates.reflection().onMethod(JsonTest.Shipping.class, "ship"))
                .matches(RuntimeHintsPredicates.reflection().onMethod(JsonTest.Parcel.class, "streetName"))
                .matches(RuntimeHintsPredicates.reflection().onMethod(JsonTest.Receipt.class, "items"));
        assertThat(getClass().getResource("/dev/baton/lua/lock/acquire.lua")).isNotNull();
    }

    @Test
    void applicationWithoutKotlinOrReactorRunsFromItsGeneratedCode(@TempDir Path folder) throws Exception {
        Path sources = folder.resolve("sources");
        Path classes = Files.createDirectory(folder.resolve("classes"));
        String classPath = Stream.concat(
                        Stream.of(classes.toString()),
                        Splitter.on(File.pathSeparator)
                                .splitToStream(System.getProperty("java.class.path"))
                                .filter(OPTIONAL_LIBRARIES.asMatchPredicate().negate()))
                .collect(Collectors.joining(File.pathSeparator));
        String application = SmallApplication.class.getName();

        java(
                folder,
                classPath,
                "org.springframework.boot.SpringApplicationAotProcessor",
                application,
                sources,
                classes,
                classes,
                "com.example",
                "small");
        try (Stream<Path> files = Files.walk(sources)) {
            Stream<String> options = Stream.of("-proc:none", "-nowarn", "-cp", classPath, "-d", classes.toString());
            String[] arguments = Stream.concat(
                            options, files.filter(Files::isRegularFile).map(Path::toString))
                    .toArray(String[]::new);
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                    .isZero();
        }

        assertThat(java(folder, classPath, "-Dspring.aot.enabled=true", application))
                .contains("generated: true, Reactor: false, Kotlin: false, statuses: [200, 200, 429], shipped: [hat]");
    }

    /** The class of its first argument has another name in Spring 7. */
    private static DefaultGenerationContext newGenerationContext() {
        Constructor<?> constructor = Stream.of(DefaultGenerationContext.class.getConstructors())
                .filter(each -> each.getParameterCount() == 2)
                .findFirst()
                .orElseThrow();
        Object names = BeanUtils.instantiateClass(
                requireNonNull(
                        ClassUtils.getConstructorIfAvailable(constructor.getParameterTypes()[0], ClassName.class)),
                ClassName.get("com.example", "Application"));
        return (DefaultGenerationContext) BeanUtils.instantiateClass(constructor, names, new InMemoryGeneratedFiles());
    }

    private static String java(Path folder, String classPath, Object... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                classPath));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        Path log = Files.createTempFile(folder, "java", ".log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(300, SECONDS)).isTrue();
            assertThat(process.exitValue()).as(Files.readString(log)).isZero();
            return Files.readString(log);
        } finally {
            process.destroyForcibly();
        }
    }
}
