package dev.baton.bench;

import dev.baton.Baton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** Another release of Baton, in a class loader of its own, so that it can take turns with this one in one JVM. */
final class OtherRelease {
    private final ClassLoader loader;

    /** Loads a release's {@code baton.jar}, which has its drivers. */
    OtherRelease(Path jar) {
        URL benchmark = OtherRelease.class.getProtectionDomain().getCodeSource().getLocation();
        try {
            loader = new URLClassLoader(
                    new URL[] {jar.toUri().toURL(), benchmark}, ClassLoader.getPlatformClassLoader());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Contender contender(BatonJob job, String name, Bed bed, String driver) {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            Consumer<AutoCloseable> closing = bed::closing;
            Map.Entry<?, ?> made = (Map.Entry<?, ?>) loader.loadClass(Inside.class.getName())
                    .getMethod("contender", String.class, String.class, String.class, Consumer.class)
                    .invoke(null, job.name(), name, bed.uri(driver), closing);
            return new Contender(name, ((IntConsumer) made.getKey())::accept, (LongConsumer) made.getValue());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The other release cannot do the job " + job, e);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    /** Makes an object of that release's copy of a class, by its only constructor. */
    Object newInstance(Class<?> type, Object... arguments) {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return loader.loadClass(type.getName()).getConstructors()[0].newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The other release cannot make a " + type.getSimpleName(), e);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    /** The side that the other release's loader loads. The two sides share only the JDK's types. */
    public static final class Inside {
        private Inside() {}

        /** Returns the job and its check. */
        public static Map.Entry<IntConsumer, LongConsumer> contender(
                String job, String name, String uri, Consumer<AutoCloseable> closing) {
            Contender contender = BatonJob.valueOf(job).on(name, () -> {
                Baton baton = Baton.connect(uri);
                closing.accept(baton);
                return baton;
            });
            return Map.entry(
                    thread -> {
                        try {
                            contender.job().run(thread);
                        } catch (Exception e) {
                            throw new IllegalStateException(e);
                        }
                    },
                    contender.check());
        }
    }
}
