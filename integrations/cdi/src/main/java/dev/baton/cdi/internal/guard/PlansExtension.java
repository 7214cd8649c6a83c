package dev.baton.cdi.internal.guard;

import dev.baton.cdi.RateLimited;
import dev.baton.guard.Plans;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.build.compatible.spi.BeanInfo;
import jakarta.enterprise.inject.build.compatible.spi.BuildCompatibleExtension;
import jakarta.enterprise.inject.build.compatible.spi.Enhancement;
import jakarta.enterprise.inject.build.compatible.spi.Parameters;
import jakarta.enterprise.inject.build.compatible.spi.Registration;
import jakarta.enterprise.inject.build.compatible.spi.Synthesis;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticBeanCreator;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticComponents;
import jakarta.enterprise.lang.model.declarations.MethodInfo;
import jakarta.enterprise.lang.model.types.Type;
import jakarta.inject.Provider;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Notes how the application uses its {@link Plans} beans. Quarkus keeps no injection points and no idle beans to ask later. */
public final class PlansExtension implements BuildCompatibleExtension {
    private static final String ATTRIBUTES = "attributes";
    private static final String INJECTED_CLASSES = "injectedClasses";
    private static final Set<String> LOOKUPS = Set.of(Instance.class.getName(), Provider.class.getName());

    /**
     * What was found.
     *
     * @param attributes the texts of {@link RateLimited#plans}, which may name properties
     * @param injectedClasses those of the plans' types that the application's own beans inject
     */
    public record Uses(List<String> attributes, List<String> injectedClasses) {}

    private final Set<String> attributes = ConcurrentHashMap.newKeySet();
    private final Set<String> injected = ConcurrentHashMap.newKeySet();
    private final Set<String> classesOfPlans = ConcurrentHashMap.newKeySet();

    /** For the service loader. */
    public PlansExtension() {}

    @Enhancement(types = Object.class, withSubtypes = true, withAnnotations = RateLimited.class)
    public void noteAnnotation(MethodInfo method) {
        Stream.ofNullable(method.annotation(RateLimited.class))
                .flatMap(limit -> Stream.ofNullable(limit.member("plans")))
                .forEach(plans -> attributes.add(plans.asString()));
    }

    @Registration(types = Object.class)
    public void noteBean(BeanInfo bean) {
        List<String> classes =
                bean.types().stream().flatMap(PlansExtension::classOf).toList();
        if (classes.contains(Plans.class.getName())) {
            classesOfPlans.addAll(classes);
        }
        if ((bean.isClassBean() || bean.isProducerMethod())
                && !bean.declaringClass().name().startsWith("dev.baton.cdi.internal.")) {
            bean.injectionPoints().stream()
                    .flatMap(point -> classOf(point.type()))
                    .forEach(injected::add);
        }
    }

    @Synthesis
    public void addUses(SyntheticComponents components) {
        injected.retainAll(classesOfPlans);
        injected.remove(Object.class.getName());
        components
                .addBean(Uses.class)
                .type(Uses.class)
                .withParam(ATTRIBUTES, attributes.toArray(String[]::new))
                .withParam(INJECTED_CLASSES, injected.toArray(String[]::new))
                .createWith(Creator.class);
    }

    /** Returns the name of a type's class, or of the one that it looks up. */
    private static Stream<String> classOf(Type type) {
        if (!type.isParameterizedType()) {
            return type.isClass() ? Stream.of(type.asClass().declaration().name()) : Stream.empty();
        }
        String generic = type.asParameterizedType().genericClass().declaration().name();
        return LOOKUPS.contains(generic)
                ? classOf(type.asParameterizedType().typeArguments().get(0))
                : Stream.of(generic);
    }

    /** Makes the bean. */
    public static final class Creator implements SyntheticBeanCreator<Uses> {
        public Creator() {}

        @Override
        public Uses create(Instance<Object> beans, Parameters found) {
            return new Uses(
                    List.of(found.get(ATTRIBUTES, String[].class)),
                    List.of(found.get(INJECTED_CLASSES, String[].class)));
        }
    }
}
