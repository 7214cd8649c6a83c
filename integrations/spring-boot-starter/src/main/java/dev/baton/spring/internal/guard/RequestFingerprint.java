package dev.baton.spring.internal.guard;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.guard.Fingerprints;
import dev.baton.guard.KeyFunction;
import dev.baton.guard.method.RequestData;
import dev.baton.guard.method.Types;
import dev.baton.spring.Idempotent;
import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.Libraries;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.http.HttpEntity;
import org.springframework.web.multipart.MultipartFile;

/** The fingerprint of an {@link Idempotent} method's arguments, without those that describe a call and not its request. */
final class RequestFingerprint implements KeyFunction {
    /** These differ between tries of one request, as a trace's id or a token does. */
    private static final Set<String> CONTEXT_ANNOTATIONS = Set.of(
            "org.springframework.web.bind.annotation.RequestHeader",
            "org.springframework.web.bind.annotation.CookieValue",
            "org.springframework.web.bind.annotation.RequestAttribute",
            "org.springframework.web.bind.annotation.SessionAttribute",
            "org.springframework.security.core.annotation.AuthenticationPrincipal",
            "org.springframework.security.core.annotation.CurrentSecurityContext",
            "org.springframework.messaging.handler.annotation.Header",
            "org.springframework.messaging.handler.annotation.Headers");

    /** Spring Data's pages and sorts are data. */
    private static final RequestData DATA = new RequestData("org\\.springframework\\.(?!data\\.domain\\.|util\\.)");

    private static final Pattern MESSAGE = Pattern.compile("org\\.springframework\\.messaging\\.Message");

    private final List<Integer> dataPositions;
    private final Optional<Integer> awaitedBody;

    /** @param canAwait whether the method can wait for an argument without a thread */
    RequestFingerprint(AnnotatedMethod method, List<String> ignored, boolean canAwait) {
        List<String> names = method.parameterNames();
        // An annotation on a parameter may stand in an interface, where only this class of Spring's looks for it.
        MethodParameter[] parameters =
                new org.springframework.core.annotation.AnnotatedMethod(method.method()).getMethodParameters();
        dataPositions = RequestData.positions(parameters.length, names, ignored)
                .filter(i -> !describesCall(parameters[i]))
                .boxed()
                .toList();
        IntFunction<ResolvableType> types = i -> ResolvableType.forMethodParameter(method.method(), i, method.owner());
        awaitedBody = dataPositions.stream()
                .filter(i -> canAwait && isMonoOfBody(parameters[i], types.apply(i)))
                .findFirst();
        for (int i : dataPositions) {
            checkArgument(
                    isAwaited(i) || !SpringTypes.arrivesLater(types.apply(i)),
                    "the data of its argument \"%s\" comes later, so a repeat with other data would get the first result."
                            + " Take the finished value, or a @RequestBody Mono in a reactive method. To leave it"
                            + " unchecked, name it in ignoring or set checkRequest = false",
                    i < names.size() ? names.get(i) : i);
        }
    }

    /** Returns the position of the argument that is an {@link AwaitedBody}. */
    Optional<Integer> awaitedBody() {
        return awaitedBody;
    }

    private boolean isAwaited(int position) {
        return awaitedBody.equals(Optional.of(position));
    }

    /** Any other {@code Mono} may be work, which must not run outside the guards or for a repeat. */
    private static boolean isMonoOfBody(MethodParameter parameter, ResolvableType type) {
        return type.toClass().getName().equals("reactor.core.publisher.Mono")
                && MergedAnnotations.from(parameter.getParameterAnnotations())
                        .isPresent("org.springframework.web.bind.annotation.RequestBody")
                && !DATA.isMachinery(type.getGeneric(0).toClass())
                && !SpringTypes.arrivesLater(type.getGeneric(0));
    }

    private static boolean describesCall(MethodParameter parameter) {
        MergedAnnotations annotations = MergedAnnotations.from(parameter.getParameterAnnotations());
        return CONTEXT_ANNOTATIONS.stream().anyMatch(annotations::isPresent);
    }

    @Override
    public String keyOf(@Nullable Object[] arguments) {
        return Fingerprints.of(
                dataPositions.stream()
                        .map(i -> isAwaited(i) ? AwaitedBody.dataOf(arguments[i]) : arguments[i])
                        .toList(),
                RequestFingerprint::dataOf);
    }

    private static @Nullable Object dataOf(Object value) {
        Optional<Object> content = Libraries.WEB ? Web.contentOf(value) : Optional.empty();
        if (content.isPresent()) {
            return content.get();
        }
        return DATA.isMachinery(value.getClass()) && Types.isNamed(MESSAGE, value.getClass())
                ? Collections.singletonList(Types.property(value, "getPayload"))
                : DATA.dataOf(value);
    }

    private static final class Web {
        static Optional<Object> contentOf(Object value) {
            if (value instanceof HttpEntity<?> entity) {
                return Optional.of(Collections.singletonList(entity.getBody()));
            } else if (value instanceof MultipartFile file) {
                try (InputStream content = file.getInputStream()) {
                    return Optional.of(Arrays.asList(file.getOriginalFilename(), Fingerprints.ofContent(content)));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            return Optional.empty();
        }
    }
}
