package dev.baton.cdi.internal.guard;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.cdi.internal.PayloadCodecs;
import dev.baton.guard.Fingerprints;
import dev.baton.guard.KeyFunction;
import dev.baton.guard.method.KeyTemplate;
import dev.baton.guard.method.RequestData;
import dev.baton.guard.method.Types;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fingerprint of an idempotent method's arguments, without those that describe a call and not its request. */
final class RequestFingerprint implements KeyFunction {
    /** These differ between tries of one request, as a trace's id or a token does. */
    private static final Set<String> CONTEXT_ANNOTATIONS = Set.of(
            "jakarta.ws.rs.HeaderParam",
            "jakarta.ws.rs.CookieParam",
            "jakarta.ws.rs.core.Context",
            "org.jboss.resteasy.reactive.RestHeader",
            "org.jboss.resteasy.reactive.RestCookie");

    /** An entity is data, though the build gives it Hibernate's interfaces and it may extend Panache's classes. */
    private static final Set<String> ENTITY_ANNOTATIONS =
            Set.of("jakarta.persistence.Entity", "jakarta.persistence.Embeddable");

    private static final RequestData DATA = new RequestData(
            "io\\.quarkus\\.(?!.*panache\\.)|io\\.vertx\\.|org\\.jboss\\.|org\\.eclipse\\.microprofile\\.");

    private static final Pattern JSON =
            Pattern.compile("jakarta\\.json\\.JsonValue|io\\.vertx\\.core\\.json\\.Json(Object|Array)");
    private static final Pattern BUFFER = Pattern.compile("io\\.vertx\\.core\\.buffer\\.Buffer");
    private static final Pattern MESSAGE =
            Pattern.compile("org\\.eclipse\\.microprofile\\.reactive\\.messaging\\.Message");

    private final List<Integer> dataPositions;

    RequestFingerprint(BeanMethod method, List<String> ignored) {
        Method declared = method.method();
        dataPositions = RequestData.positions(
                        declared.getParameterCount(), KeyTemplate.parameterNames(declared), ignored)
                // An annotation on a parameter may stand in an interface.
                .filter(i -> method.declarations()
                        .noneMatch(each -> hasAny(CONTEXT_ANNOTATIONS, each.getParameterAnnotations()[i])))
                .boxed()
                .toList();
        for (int i : dataPositions) {
            checkArgument(
                    PayloadCodecs.withContents(method.resolve(declared.getGenericParameterTypes()[i]))
                            .noneMatch(type -> Types.arrivesLater(type.getRawType())),
                    "the data of its argument \"%s\" comes later, so a repeat with other data would get the first result."
                            + " Take the finished value, or name the argument in ignoring",
                    declared.getParameters()[i].getName());
        }
    }

    @Override
    public String keyOf(@Nullable Object[] arguments) {
        return Fingerprints.of(dataPositions.stream().map(i -> arguments[i]).toList(), RequestFingerprint::dataOf);
    }

    private static @Nullable Object dataOf(Object value) {
        Class<?> type = value.getClass();
        if (!DATA.isMachinery(type)) {
            return DATA.dataOf(value);
        } else if (Types.isNamed(JSON, type)) {
            return value.toString();
        } else if (Types.isNamed(BUFFER, type)) {
            return Types.property(value, "getBytes");
        } else if (Types.isNamed(MESSAGE, type)) {
            return Collections.singletonList(Types.property(value, "getPayload"));
        }
        return hasAny(ENTITY_ANNOTATIONS, type.getAnnotations()) ? value : null;
    }

    private static boolean hasAny(Set<String> names, Annotation[] annotations) {
        return Stream.of(annotations)
                .anyMatch(each -> names.contains(each.annotationType().getName()));
    }
}
