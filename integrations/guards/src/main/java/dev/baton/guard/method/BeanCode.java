package dev.baton.guard.method;

import dev.baton.guard.method.CallsWithBean.Call;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * The class files of a bean. They are read whatever their version, and ASM throws only at content that it does not
 * know. Such a class makes no calls here, and nor does one that has no file, as in a native image.
 */
final class BeanCode {
    private static final int VERSION_OFFSET = 6;

    private final Class<?> bean;
    private final Map<String, Optional<ClassReader>> files = new HashMap<>();

    BeanCode(Class<?> bean) {
        this.bean = bean;
    }

    /** Returns the calls with the bean in the methods that a test of their name and descriptor picks. */
    List<Call> callsIn(String owner, BiPredicate<String, String> methods, BitSet beanSlots) {
        return read(owner, methods, beanSlots, Set.of());
    }

    /** Returns the calls with the bean in an inner class of it. Kotlin makes those for references and some lambdas. */
    List<Call> callsInInnerClass(String owner) {
        boolean isKotlinReference = file(owner)
                .map(ClassReader::getSuperName)
                .filter(parent -> parent.matches("kotlin/jvm/internal/.*Reference.*"))
                .isPresent();
        String field = owner + (isKotlinReference ? ".receiver" : ".this$0");
        return read(owner, (name, descriptor) -> true, new BitSet(), Set.of(field));
    }

    private List<Call> read(String owner, BiPredicate<String, String> methods, BitSet slots, Set<String> fields) {
        List<Call> calls = new ArrayList<>();
        ClassVisitor visitor = new ClassVisitor(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access,
                    String name,
                    String descriptor,
                    @Nullable String signature,
                    String @Nullable [] thrown) {
                return methods.test(name, descriptor) ? new CallsWithBean(name, slots, fields, calls::add) : null;
            }
        };
        try {
            file(owner).ifPresent(file -> file.accept(visitor, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES));
            return calls;
        } catch (RuntimeException unknownContent) {
            return List.of();
        }
    }

    /** ASM would refuse a later version than it knows. */
    private static ClassReader readerOf(byte[] file) {
        ByteBuffer.wrap(file).putShort(VERSION_OFFSET, (short) Opcodes.V17);
        return new ClassReader(file);
    }

    private Optional<ClassReader> file(String owner) {
        return files.computeIfAbsent(owner, name -> {
            try (InputStream bytes = bean.getResourceAsStream("/" + name + ".class")) {
                return bytes == null ? Optional.empty() : Optional.of(readerOf(bytes.readAllBytes()));
            } catch (IOException | RuntimeException unreadable) {
                return Optional.empty();
            }
        });
    }
}
