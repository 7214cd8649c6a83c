package dev.baton.cdi.internal.rest;

import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.cdi.internal.Libraries;
import dev.baton.counter.KeyReusedException;
import dev.baton.guard.InvalidKeyException;
import dev.baton.guard.KeyInUseException;
import dev.baton.guard.LimitDeniedException;
import dev.baton.guard.ResultNotStoredException;
import dev.baton.guard.http.HttpAnswer;
import dev.baton.guard.http.Refusal;
import dev.baton.lock.LeaseLostException;
import dev.baton.lock.LockTimeoutException;
import dev.baton.queue.QueueFullException;
import jakarta.annotation.Priority;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.util.stream.Stream;

/**
 * Answers an exception that stands for a {@link Refusal}. Each has a mapper of its own, since one for their common type
 * would keep Baton's other exceptions from the application's mappers.
 */
public abstract class RefusalMapper<E extends Exception> implements ExceptionMapper<E> {
    private static final int AFTER_THE_APPLICATIONS = Priorities.USER + 1000;

    RefusalMapper() {}

    /** Quarkus has found them already, and would let one that a feature registers replace the application's own. */
    public static void register(FeatureContext context) {
        if (!Libraries.QUARKUS_REST) {
            Stream.of(RefusalMapper.class.getClasses())
                    .filter(mapper -> !context.getConfiguration().isRegistered(mapper))
                    .forEach(context::register);
        }
    }

    @Override
    public Response toResponse(E failure) {
        return responseOf(HttpLimits.current().answer(Refusal.causedBy(failure).orElseThrow()));
    }

    static Response responseOf(HttpAnswer answer) {
        Response.ResponseBuilder response = Response.status(answer.status()).entity(answer.body());
        answer.headers().forEach(header -> response.header(header.getKey(), header.getValue()));
        return response.build();
    }

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class InvalidKey extends RefusalMapper<InvalidKeyException> {}

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class LockTimeout extends RefusalMapper<LockTimeoutException> {}

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class LeaseLost extends RefusalMapper<LeaseLostException> {}

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class KeyInUse extends RefusalMapper<KeyInUseException> {}

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class ResultNotStored extends RefusalMapper<ResultNotStoredException> {}

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class KeyReused extends RefusalMapper<KeyReusedException> {}

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class LimitDenied extends RefusalMapper<LimitDeniedException> {}

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class Unavailable extends RefusalMapper<UnavailableException> {}

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class OutcomeUnknown extends RefusalMapper<OutcomeUnknownException> {}

    @Provider
    @Priority(AFTER_THE_APPLICATIONS)
    public static final class QueueFull extends RefusalMapper<QueueFullException> {}
}
