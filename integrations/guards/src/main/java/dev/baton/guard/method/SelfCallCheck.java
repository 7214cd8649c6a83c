package dev.baton.guard.method;

import dev.baton.guard.method.CallsWithBean.Call;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Refuses a bean that calls one of its guarded methods on {@code this}, which passes the proxy by.
 *
 * <p>It starts from the code that runs on the bean itself: constructors, life cycle callbacks, and the methods that a
 * proxy hands on. From there it follows the bean into private, final, static and synthetic methods, lambdas and inner
 * classes. Those are no starting points, since they may be called with the proxy, and then their calls are guarded.
 *
 * <p>It needs {@code org.ow2.asm:asm}, which the framework's module brings.
 */
public final class SelfCallCheck {
    /** What differs between frameworks. */
    public interface Framework {
        /** Returns the method that runs when one is called on an object of a class. */
        Method implementationOf(Method method, Class<?> bean);

        /** Returns the guards' annotations that apply to a method. */
        List<Annotation> guardsOf(Method method);

        /** Returns how a bean gets its own proxy, as in "injected into itself". */
        String ownProxy();
    }

    private static final Set<String> LIFE_CYCLE =
            Set.of("jakarta.annotation.PostConstruct", "jakarta.annotation.PreDestroy");
    private static final String CONSTRUCTOR = "<init>";

    private final Class<?> bean;
    private final Framework framework;
    private final BeanCode code;

    /** The bean's class and its ancestors, the nearest first, by their names in bytecode. */
    private final Map<String, Class<?>> hierarchy = new LinkedHashMap<>();

    private SelfCallCheck(Class<?> bean, Framework framework) {
        this.bean = bean;
        this.framework = framework;
        code = new BeanCode(bean);
        Types.hierarchyOf(bean)
                .filter(type -> type != Object.class)
                .forEach(type -> hierarchy.put(Type.getInternalName(type), type));
    }

    /**
     * Checks a bean's class.
     *
     * @throws dev.baton.ConfigurationException that names both methods of a call that would not be guarded
     */
    public static void run(Class<?> bean, Framework framework) {
        // A repository runs its default methods on the proxy, and a lazy bean's real class may override anything.
        if (!Modifier.isAbstract(bean.getModifiers())) {
            new SelfCallCheck(bean, framework).checkAll();
        }
    }

    private void checkAll() {
        BitSet receiver = new BitSet();
        receiver.set(0);
        new Walk(null)
                .check(code.callsIn(Type.getInternalName(bean), (name, unused) -> name.equals(CONSTRUCTOR), receiver));
        hierarchy.values().stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> !method.isSynthetic())
                .map(method -> framework.implementationOf(method, bean))
                .distinct()
                .filter(SelfCallCheck::runsOnBeanItself)
                .forEach(method -> new Walk(method).check(callsIn(method, receiver)));
    }

    private static boolean runsOnBeanItself(Method method) {
        return !method.isSynthetic()
                && !Modifier.isStatic(method.getModifiers())
                && ((method.getModifiers() & (Modifier.PRIVATE | Modifier.FINAL)) == 0
                        || Stream.of(method.getAnnotations())
                                .anyMatch(each -> LIFE_CYCLE.contains(
                                        each.annotationType().getName())));
    }

    private List<Call> callsIn(Method method, BitSet beanSlots) {
        return code.callsIn(
                Type.getInternalName(method.getDeclaringClass()),
                (name, descriptor) -> matches(method, name, descriptor),
                beanSlots);
    }

    private static boolean matches(Method method, String name, String descriptor) {
        return method.getName().equals(name) && Type.getMethodDescriptor(method).equals(descriptor);
    }

    private Optional<Method> declarationOf(Call call) {
        return Stream.ofNullable(hierarchy.get(call.owner()))
                .flatMap(Types::hierarchyOf)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> matches(method, call.name(), call.descriptor()))
                .findFirst();
    }

    /** Returns whether a constructor is of a nested class, and gets the bean for all that could be its outer instance. */
    private boolean makesInnerObject(Call call) {
        Type[] parameters = Type.getArgumentTypes(call.descriptor());
        boolean getsBean = parameters.length == 1;
        int slot = 1;
        for (Type parameter : parameters) {
            if (hierarchy.containsKey(parameter.getInternalName())) {
                if (!call.beanSlots().get(slot)) {
                    return false;
                }
                getsBean = true;
            }
            slot += parameter.getSize();
        }
        return getsBean
                && hierarchy.keySet().stream().anyMatch(outer -> call.owner().startsWith(outer + "$"));
    }

    /** All that runs on the bean under one method's guards. */
    private final class Walk {
        /** Null for the constructors. */
        private final @Nullable Method start;

        private final Set<Call> seen = new HashSet<>();

        Walk(@Nullable Method start) {
            this.start = start;
        }

        void check(List<Call> calls) {
            for (Call call : calls) {
                if (!seen.add(call)) {
                    continue;
                }
                if (!call.name().equals(CONSTRUCTOR)) {
                    declarationOf(call).ifPresent(declared -> check(call, declared));
                } else if (call.beanSlots().get(0)) {
                    check(code.callsIn(
                            call.owner(),
                            (name, descriptor) -> name.equals(CONSTRUCTOR) && descriptor.equals(call.descriptor()),
                            call.beanSlots()));
                } else if (makesInnerObject(call)) {
                    check(code.callsInInnerClass(call.owner()));
                }
            }
        }

        private void check(Call call, Method declared) {
            if (Modifier.isStatic(declared.getModifiers())) {
                check(callsIn(declared, call.beanSlots()));
            } else if (call.beanSlots().get(0)) {
                Method override = framework.implementationOf(declared, bean);
                Method callee = call.isVirtual() ? override : declared;
                if (!override.equals(start) && skipsGuards(callee)) {
                    throw AnnotationRules.mistake(
                            bean.getName() + "." + callee.getName(),
                            (start == null ? "a constructor" : bean.getName() + "." + start.getName())
                                    + " calls it on this, past the proxy, so that call is not guarded. Call it"
                                    + " through the bean " + framework.ownProxy() + ", or move it to another bean",
                            null);
                } else if (!call.isVirtual() || !runsOnBeanItself(callee)) {
                    check(callsIn(callee, call.beanSlots()));
                }
            }
        }

        private boolean skipsGuards(Method callee) {
            if (start == null) {
                return !framework.guardsOf(callee).isEmpty();
            }
            // A library's method, such as Function.andThen, may never be used. But only such a one calls a protected
            // hook.
            boolean isUsed = Modifier.isProtected(callee.getModifiers())
                    || areShippedTogether(start.getDeclaringClass(), callee.getDeclaringClass())
                    || areShippedTogether(start.getDeclaringClass(), bean);
            return isUsed && !framework.guardsOf(start).containsAll(framework.guardsOf(callee));
        }
    }

    private static boolean areShippedTogether(Class<?> one, Class<?> other) {
        return Objects.equals(
                one.getProtectionDomain().getCodeSource(),
                other.getProtectionDomain().getCodeSource());
    }
}
