package dev.baton.spring.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import dev.baton.ConfigurationException;
import dev.baton.Durations;
import dev.baton.guard.method.AnnotationRules;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;

/** An annotated method of a bean's class, which may have inherited it, and how its annotations' attributes are read. */
public record AnnotatedMethod(Method method, Class<?> owner, ConfigurableListableBeanFactory beans) {
    private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();

    /** Does something that a misplaced or mistyped annotation can make fail, and names the method if it does. */
    public <T> T explaining(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw mistake(String.valueOf(e.getMessage()), e);
        }
    }

    public ConfigurationException mistake(String reason, @Nullable Throwable cause) {
        return AnnotationRules.mistake(toString(), reason, cause);
    }

    /** Throws unless a subclass of the owner can override the method, as a proxy must. */
    public void requireReachable() {
        AnnotationRules.whyUnreachable(method, owner).ifPresent(reason -> {
            throw mistake(reason, null);
        });
    }

    public <A extends Annotation> Optional<A> annotation(Class<A> type) {
        return Optional.ofNullable(AnnotatedElementUtils.findMergedAnnotation(method, type));
    }

    public boolean isSuspending() {
        return KotlinDetector.isSuspendingFunction(method);
    }

    /** Returns the declared result, which for a suspending function is not the JVM's return type. */
    public ResolvableType returnType() {
        return isSuspending()
                ? ResolvableType.forMethodParameter(new MethodParameter(method, -1))
                : ResolvableType.forMethodReturnType(method, owner);
    }

    /** Returns the parameters' names, or none if the compiler has left them out. */
    public List<String> parameterNames() {
        return List.of(requireNonNullElse(NAMES.getParameterNames(method), new String[0]));
    }

    public boolean hasBean(String typeName) {
        ClassLoader loader = beans.getBeanClassLoader();
        return ClassUtils.isPresent(typeName, loader)
                && BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                                        beans, ClassUtils.resolveClassName(typeName, loader), true, false)
                                .length
                        > 0;
    }

    public String text(String attribute) {
        String text = requireNonNullElse(beans.resolveEmbeddedValue(attribute), "");
        checkArgument(!text.contains("${"), "no property is set for %s", text);
        return text;
    }

    public Duration duration(String attribute) {
        return Durations.parse(text(attribute));
    }

    public int number(String attribute) {
        return Integer.parseInt(text(attribute).strip());
    }

    public String name(String attribute) {
        return attribute.isEmpty() ? toString() : text(attribute);
    }

    /** Returns the name of the method's transaction propagation, if it is transactional. */
    public Optional<String> propagation() {
        return Stream.of(method, method.getDeclaringClass())
                .map(where -> MergedAnnotations.from(where, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY))
                .flatMap(all -> Stream.of(
                        all.get("org.springframework.transaction.annotation.Transactional")
                                .getValue("propagation"),
                        all.get("jakarta.transaction.Transactional").getValue("value")))
                .flatMap(Optional::stream)
                .findFirst()
                .map(Object::toString);
    }

    @Override
    public String toString() {
        return owner.getName() + "." + method.getName();
    }
}
