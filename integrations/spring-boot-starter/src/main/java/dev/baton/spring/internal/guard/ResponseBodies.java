package dev.baton.spring.internal.guard;

import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.Libraries;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpEntity;
import org.springframework.web.reactive.function.server.EntityResponse;

/** A response's declared type may hide that its body is work, which starts only after the guards have been left. */
final class ResponseBodies {
    private ResponseBodies() {}

    /** Returns a method's result, unless it is such a response. */
    static @Nullable Object requireFinished(AnnotatedMethod method, @Nullable Object result) {
        Object body = bodyOf(result);
        if (body != null && SpringTypes.worksLater(body.getClass())) {
            throw method.mistake(
                    "the body of its response is a " + body.getClass().getName() + ", whose work would run unguarded."
                            + " Finish that first, and make the response from its result",
                    null);
        }
        return result;
    }

    private static @Nullable Object bodyOf(@Nullable Object result) {
        if (Libraries.WEB && result instanceof HttpEntity<?> entity) {
            return entity.getBody();
        }
        return Libraries.WEBFLUX && result instanceof EntityResponse<?> response ? response.entity() : null;
    }
}
