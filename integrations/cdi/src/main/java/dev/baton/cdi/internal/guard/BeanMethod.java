package dev.baton.cdi.internal.guard;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.reflect.TypeToken;
import dev.baton.ConfigurationException;
import dev.baton.cdi.Idempotent;
import dev.baton.cdi.Locked;
import dev.baton.cdi.RateLimited;
import dev.baton.guard.method.AnnotationRules;
import dev.baton.guard.method.SelfCallCheck;
import dev.baton.guard.method.Types;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A method as it runs on a bean, whose class may have inherited it. */
public record BeanMethod(Method method, Class<?> owner) {
    static final List<Class<? extends Annotation>> GUARDS = List.of(RateLimited.class, Locked.class, Idempotent.class);

    static final SelfCallCheck.Framework INTERCEPTION = new SelfCallCheck.Framework() {
        @Override
        public Method implementationOf(Method method, Class<?> bean) {
            return running(method, bean).method;
        }

        @Override
        public List<Annotation> guardsOf(Method method) {
            return BeanMethod.guardsOf(method);
        }

        @Override
        public String ownProxy() {
            return "injected into itself, which needs a scope such as @ApplicationScoped";
        }
    };

    /** Returns a class's methods that have one of these annotations, or override one that has. */
    public static List<BeanMethod> annotatedIn(Class<?> owner, List<Class<? extends Annotation>> annotations) {
        if (Modifier.isAbstract(owner.getModifiers())) {
            return List.of();
        }
        try {
            return declarationsIn(owner)
                    .filter(declared -> annotations.stream().anyMatch(declared::isAnnotationPresent))
                    .map(declared -> running(declared, owner))
                    .distinct()
                    .toList();
        } catch (NoClassDefFoundError optionalLibraryIsMissing) {
            return List.of();
        }
    }

    /** Returns what runs when a method is called on an object of a class. */
    static BeanMethod running(Method called, Class<?> owner) {
        boolean isVirtual = (called.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
        BeanMethod declared = new BeanMethod(called, owner);
        return declared.declarations()
                .filter(each -> isVirtual && !Modifier.isAbstract(each.getModifiers()))
                .findFirst()
                .map(nearest -> new BeanMethod(nearest, owner))
                .orElse(declared);
    }

    private static Stream<Method> declarationsIn(Class<?> owner) {
        return Types.hierarchyOf(owner)
                .distinct()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> !method.isSynthetic());
    }

    private static List<Annotation> guardsOf(Method method) {
        return GUARDS.stream()
                .<Annotation>flatMap(type -> Stream.ofNullable(method.getAnnotation(type)))
                .toList();
    }

    /** Returns all that the class and its ancestors declare with this signature, the nearest first. */
    public Stream<Method> declarations() {
        return declarationsIn(owner)
                .filter(other -> other.getName().equals(method.getName()))
                .filter(other -> new BeanMethod(other, owner).parameterClasses().equals(parameterClasses()));
    }

    List<Class<?>> parameterClasses() {
        return Stream.of(method.getGenericParameterTypes())
                .<Class<?>>map(type -> resolve(type).getRawType())
                .toList();
    }

    public TypeToken<?> resolve(Type declared) {
        return TypeToken.of(owner).resolveType(declared);
    }

    <A extends Annotation> Optional<A> annotation(Class<A> type) {
        return Optional.ofNullable(method.getAnnotation(type));
    }

    /** Throws unless every container applies all the annotations that stand on this method or one that it overrides. */
    void requireIntercepted() {
        AnnotationRules.whyUnreachable(method, owner).ifPresent(reason -> {
            throw new IllegalArgumentException(reason);
        });
        checkArgument(
                Stream.of(PostConstruct.class, PreDestroy.class, Inject.class).noneMatch(method::isAnnotationPresent),
                "the container does not intercept a life cycle callback or an initializer. Observe Startup instead");
        declarations().forEach(declared -> {
            for (Annotation guard : guardsOf(declared)) {
                checkArgument(
                        method.isAnnotationPresent(guard.annotationType())
                                && !method.getDeclaringClass().isInterface(),
                        "the container does not take @%s over from %s. Put it on the bean's own method",
                        guard.annotationType().getSimpleName(),
                        declared.getDeclaringClass().getName());
            }
        });
    }

    /** Returns the name of the method's transaction type, if it, its class or a stereotype is transactional. */
    Optional<String> propagation() {
        Stream<Class<?>> stereotypes = Stream.of(owner.getAnnotations()).map(Annotation::annotationType);
        return Stream.<AnnotatedElement>concat(Stream.of(method, owner), stereotypes)
                .flatMap(where -> Stream.ofNullable(where.getAnnotation(Transactional.class)))
                .findFirst()
                .map(settings -> settings.value().name());
    }

    public ConfigurationException mistake(String reason, @Nullable Throwable cause) {
        return AnnotationRules.mistake(toString(), reason, cause);
    }

    @Override
    public String toString() {
        return owner.getName() + "." + method.getName();
    }
}
