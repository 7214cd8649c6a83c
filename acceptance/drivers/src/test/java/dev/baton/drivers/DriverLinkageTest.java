package dev.baton.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.jedis.JedisBaton;
import dev.baton.lettuce.LettuceBaton;
import dev.baton.redisson.RedissonBaton;
import dev.baton.routing.Routing;
import dev.baton.spring.data.SpringDataBaton;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.asm.ClassReader;
import org.springframework.asm.Type;

/**
 * The backends are compiled against the newest drivers. A method that an older one lacks, or declares with another return
 * type, fails only when it is first called, which can be in the middle of a failover. This finds it without a call.
 */
class DriverLinkageTest {
    /** The tags of a class file's constants that name a method of a class, and of an interface. */
    private static final List<Integer> METHOD_TAGS = List.of(10, 11);

    private record MethodReference(String owner, String name, String descriptor) {}

    @ParameterizedTest
    @ValueSource(
            classes = {Routing.class, JedisBaton.class, LettuceBaton.class, RedissonBaton.class, SpringDataBaton.class})
    void everyMethodThatAModuleCallsExists(Class<?> member) throws IOException, URISyntaxException {
        Path module = Path.of(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (FileSystem jar = Files.isDirectory(module) ? null : FileSystems.newFileSystem(module);
                Stream<Path> files = Files.walk(jar == null ? module : jar.getPath("/"))) {
            List<MethodReference> called = new ArrayList<>();
            for (Path file :
                    files.filter(file -> file.toString().endsWith(".class")).toList()) {
                called.addAll(methodsCalledBy(new ClassReader(Files.readAllBytes(file))));
            }
            called.removeIf(method -> !method.owner().matches("(redis|io|org)\\..*"));
            assertThat(called).isNotEmpty().allMatch(DriverLinkageTest::exists);
        }
    }

    private static List<MethodReference> methodsCalledBy(ClassReader file) {
        List<MethodReference> called = new ArrayList<>();
        char[] buffer = new char[file.getMaxStringLength()];
        for (int index = 1; index < file.getItemCount(); index++) {
            int constant = file.getItem(index);
            if (constant > 0 && METHOD_TAGS.contains(file.readByte(constant - 1))) {
                int nameAndType = file.getItem(file.readUnsignedShort(constant + 2));
                called.add(new MethodReference(
                        file.readClass(constant, buffer).replace('/', '.'),
                        file.readUTF8(nameAndType, buffer),
                        file.readUTF8(nameAndType + 2, buffer)));
            }
        }
        return called;
    }

    private static boolean exists(MethodReference method) {
        Class<?> owner;
        try {
            owner = Class.forName(method.owner(), false, DriverLinkageTest.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            return false;
        }
        // An interface has the methods of Object too, which reflection leaves out.
        Stream<String> descriptors = method.name().equals("<init>")
                ? Stream.of(owner.getDeclaredConstructors()).map(Type::getConstructorDescriptor)
                : Stream.concat(
                                Stream.of(owner.getMethods(), Object.class.getMethods())
                                        .flatMap(Stream::of),
                                Stream.<Class<?>>iterate(owner, Objects::nonNull, Class::getSuperclass)
                                        .flatMap(type -> Stream.of(type.getDeclaredMethods())))
                        .filter(declared -> declared.getName().equals(method.name()))
                        .map(Type::getMethodDescriptor);
        return descriptors.anyMatch(method.descriptor()::equals);
    }
}
