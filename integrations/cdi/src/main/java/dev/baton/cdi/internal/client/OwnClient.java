package dev.baton.cdi.internal.client;

import com.google.common.collect.Streams;
import jakarta.enterprise.inject.spi.Bean;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** What the declaration of an application's own client shows. */
record OwnClient(Bean<?> bean) {
    /** Returns whether it is there to replace the client that the settings describe, as a test's may be. */
    boolean standsIn() {
        return bean.isAlternative();
    }

    /** Returns whether the class that declares it is given a property, or the whole configuration. */
    boolean mayRead(String property) {
        Class<?> owner = bean.getBeanClass();
        Stream<Executable> code =
                Streams.concat(Stream.of(owner.getDeclaredConstructors()), Stream.of(owner.getDeclaredMethods()));
        return code.flatMap(each -> Stream.of(each.getParameters()))
                        .anyMatch(parameter -> gives(parameter, parameter.getType(), property))
                || Stream.of(owner.getDeclaredFields()).anyMatch(field -> gives(field, field.getType(), property));
    }

    private static boolean gives(AnnotatedElement input, Class<?> type, String property) {
        ConfigProperty named = input.getAnnotation(ConfigProperty.class);
        return named == null
                ? Config.class.isAssignableFrom(type)
                : named.name().equals(property);
    }
}
