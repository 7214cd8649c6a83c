package dev.baton.guard.queue;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.Durations;
import java.lang.annotation.Annotation;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads an annotation's attributes by name, since each framework has its own type, and names the one that is wrong. */
record Attributes(Annotation annotation, UnaryOperator<String> placeholders) {
    String text(String name) {
        return placeholders.apply((String) value(name));
    }

    Stream<Attributes> nested(String name) {
        return Stream.of((Annotation[]) value(name)).map(each -> new Attributes(each, placeholders));
    }

    /** A placeholder such as {@code ${jobs.timeout:}} may leave an attribute unset. */
    boolean isSet(String name) {
        return !text(name).isBlank();
    }

    <T> T read(String name, Function<String, T> parser) {
        String text = text(name).strip();
        try {
            return parser.apply(text);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("its " + name + ", \"" + text + "\", is wrong: " + e.getMessage(), e);
        }
    }

    Duration duration(String name) {
        return read(name, Durations::parse);
    }

    int number(String name) {
        return read(name, Integer::parseInt);
    }

    boolean flag(String name) {
        return read(name, text -> {
            checkArgument(text.matches("(?i)true|false"), "write true or false");
            return Boolean.parseBoolean(text);
        });
    }

    private Object value(String name) {
        try {
            return annotation.annotationType().getMethod(name).invoke(annotation);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(annotation.annotationType() + " needs the attribute " + name, e);
        }
    }
}
