package dev.baton.cdi.internal.guard;

import dev.baton.cdi.Idempotent;
import dev.baton.cdi.Locked;
import dev.baton.cdi.QueueListener;
import dev.baton.cdi.RateLimited;
import dev.baton.cdi.internal.Libraries;
import dev.baton.cdi.internal.PayloadCodecs;
import dev.baton.guard.method.AnnotationRules;
import jakarta.enterprise.context.NormalScope;
import jakarta.enterprise.inject.Stereotype;
import jakarta.enterprise.inject.Vetoed;
import jakarta.enterprise.inject.build.compatible.spi.BeanInfo;
import jakarta.enterprise.inject.build.compatible.spi.BuildCompatibleExtension;
import jakarta.enterprise.inject.build.compatible.spi.ClassConfig;
import jakarta.enterprise.inject.build.compatible.spi.Discovery;
import jakarta.enterprise.inject.build.compatible.spi.Enhancement;
import jakarta.enterprise.inject.build.compatible.spi.Messages;
import jakarta.enterprise.inject.build.compatible.spi.Registration;
import jakarta.enterprise.inject.build.compatible.spi.ScannedClasses;
import jakarta.enterprise.inject.build.compatible.spi.Validation;
import jakarta.enterprise.lang.model.AnnotationInfo;
import jakarta.enterprise.lang.model.declarations.ClassInfo;
import jakarta.enterprise.lang.model.declarations.MethodInfo;
import jakarta.enterprise.lang.model.types.Type;
import jakarta.inject.Scope;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Adds the beans that need an optional library, and refuses an annotation on a class that the container does not make
 * and so cannot intercept. On Quarkus this runs during the build. {@link GuardedMethods} checks the beans themselves.
 */
public final class GuardExtension implements BuildCompatibleExtension {
    /** The classes that must turn out to be beans, each with one of its annotated methods. */
    private final Map<String, String> annotated = new ConcurrentHashMap<>();

    /** The classes of the beans that the container makes, and their superclasses. */
    private final Set<String> managed = ConcurrentHashMap.newKeySet();

    /** For the service loader. */
    public GuardExtension() {}

    @Discovery
    public void addOptionalBeans(ScannedClasses classes) {
        if (Libraries.JACKSON) {
            classes.add(PayloadCodecs.Jackson.class.getName());
        }
        if (Libraries.QUARKUS_SECURITY) {
            classes.add(CallContext.QuarkusSecurity.class.getName());
        }
    }

    /** Without its extension for JTA, Quarkus does not know their binding, and would fail the build. */
    @Enhancement(
            types = {AroundTransaction.class, InsideTransaction.class},
            withSubtypes = true)
    public void dropTransactionInterceptors(ClassConfig interceptor) {
        if (Libraries.QUARKUS && !Libraries.QUARKUS_JTA) {
            interceptor.addAnnotation(Vetoed.class);
        }
    }

    /** A class with a scope may be no bean on purpose, as an alternative for another profile is. */
    @Enhancement(
            types = Object.class,
            withSubtypes = true,
            withAnnotations = {Guarded.class, QueueListener.class})
    public void noteClass(ClassInfo type) {
        if (!type.isAbstract() && !type.hasAnnotation(GuardExtension::definesBean)) {
            noteAnnotated(type);
        }
    }

    /** Quarkus would intercept it, but it has no bean, and so would escape the checks at the start. */
    @Enhancement(
            types = Object.class,
            withSubtypes = true,
            withAnnotations = {RateLimited.class, Locked.class, Idempotent.class})
    public void refuseStatic(MethodInfo method, Messages messages) {
        if (method.isStatic() && BeanMethod.GUARDS.stream().anyMatch(method::hasAnnotation)) {
            messages.error(AnnotationRules.mistake(
                    method.declaringClass().name() + "." + method.name(),
                    "it is static. Make it a method of a bean",
                    null));
        }
    }

    @Registration(types = Object.class)
    public void noteBean(BeanInfo bean) {
        if (bean.isProducerMethod() || bean.isProducerField()) {
            bean.types().stream().flatMap(type -> classOf(type).stream()).forEach(this::noteAnnotated);
        } else if (bean.isClassBean() && !bean.isInterceptor()) {
            for (ClassInfo type = bean.declaringClass(); type != null; type = type.superClassDeclaration()) {
                managed.add(type.name());
            }
        }
    }

    @Validation
    public void refuseUnmanaged(Messages messages) {
        annotated.forEach((type, method) -> {
            if (!managed.contains(type)) {
                messages.error(AnnotationRules.mistake(
                        type + "." + method,
                        "the container applies it only to the objects that it makes itself. Give the class a scope such as"
                                + " @ApplicationScoped, and inject it instead of producing it or calling new",
                        null));
            }
        });
    }

    private void noteAnnotated(ClassInfo type) {
        if (!type.isInterface() && !type.name().startsWith("java.")) {
            type.methods().stream()
                    .filter(method -> method.hasAnnotation(QueueListener.class)
                            || BeanMethod.GUARDS.stream().anyMatch(method::hasAnnotation))
                    .map(MethodInfo::name)
                    .findFirst()
                    .ifPresent(method -> annotated.put(type.name(), method));
        }
    }

    private static boolean definesBean(AnnotationInfo annotation) {
        return Stream.of(Scope.class, NormalScope.class, Stereotype.class)
                .anyMatch(annotation.declaration()::hasAnnotation);
    }

    private static Optional<ClassInfo> classOf(Type type) {
        Type raw = type.isParameterizedType() ? type.asParameterizedType().genericClass() : type;
        return raw.isClass() ? Optional.of(raw.asClass().declaration()) : Optional.empty();
    }
}
