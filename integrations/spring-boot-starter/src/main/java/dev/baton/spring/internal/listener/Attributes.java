package dev.baton.spring.internal.listener;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.Durations;
import dev.baton.spring.internal.AnnotatedMethod;
import java.time.Duration;
import java.util.function.Function;

/** Reads a listener's attributes, and names the one that is wrong. */
record Attributes(AnnotatedMethod method) {
    /** A placeholder such as {@code ${jobs.timeout:}} may leave an attribute unset. */
    boolean isSet(String attribute) {
        return !method.text(attribute).isBlank();
    }

    <T> T read(String name, String attribute, Function<String, T> parser) {
        String text = method.text(attribute).strip();
        try {
            return parser.apply(text);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("its " + name + ", \"" + text + "\", is wrong: " + e.getMessage(), e);
        }
    }

    Duration duration(String name, String attribute) {
        return read(name, attribute, Durations::parse);
    }

    int number(String name, String attribute) {
        return read(name, attribute, Integer::parseInt);
    }

    boolean flag(String name, String attribute) {
        return read(name, attribute, text -> {
            checkArgument(text.matches("(?i)true|false"), "write true or false");
            return Boolean.parseBoolean(text);
        });
    }
}
