package dev.baton.guard.http;

import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.counter.KeyReusedException;
import dev.baton.guard.CallStyle;
import dev.baton.guard.InvalidKeyException;
import dev.baton.guard.KeyInUseException;
import dev.baton.guard.LimitDeniedException;
import dev.baton.guard.ResultNotStoredException;
import dev.baton.limit.Decision;
import dev.baton.lock.LeaseLostException;
import dev.baton.lock.LockTimeoutException;
import dev.baton.queue.QueueFullException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why a request was not served. */
public final class Refusal {
    /** The reasons. Their details name nothing of the application's insides. */
    public enum Reason {
        /** 400. */
        INVALID_KEY(400, "Bad Request", "The request's key is missing, malformed or too long."),
        /** 409. */
        LOCK_BUSY(409, "Conflict", "Another request is working on this resource. Try again."),
        /** 409. */
        LOCK_LOST(409, "Conflict", "The request lost its hold on this resource, and may have been done in part."),
        /** 409. */
        STILL_RUNNING(409, "Conflict", "An earlier request with this key is still being processed."),
        /** 409. */
        RESULT_NOT_STORED(409, "Conflict", "An earlier request with this key was done, but its answer was not kept."),
        /** 413. */
        BODY_TOO_LARGE(413, "Content Too Large", "The body is too large for a request with an idempotency key."),
        /** 422. */
        KEY_REUSED(422, "Unprocessable Content", "This key has been used for another request."),
        /** 429. */
        RATE_LIMITED(429, "Too Many Requests", "A rate limit has been reached."),
        /** 429, with no {@code Retry-After}. */
        NEVER_ALLOWED(429, "Too Many Requests", "The request needs more than its limit ever allows. Do not try again."),
        /** 503. */
        UNAVAILABLE(503, "Service Unavailable", "The request cannot be served just now. Try again.");

        private final int status;
        private final String title;
        private final String detail;

        Reason(int status, String title, String detail) {
            this.status = status;
            this.title = title;
            this.detail = detail;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Refusal.class);

    private static final Map<Class<?>, Reason> REASONS = Map.of(
            InvalidKeyException.class, Reason.INVALID_KEY,
            LockTimeoutException.class, Reason.LOCK_BUSY,
            LeaseLostException.class, Reason.LOCK_LOST,
            KeyInUseException.class, Reason.STILL_RUNNING,
            ResultNotStoredException.class, Reason.RESULT_NOT_STORED,
            KeyReusedException.class, Reason.KEY_REUSED,
            UnavailableException.class, Reason.UNAVAILABLE,
            OutcomeUnknownException.class, Reason.UNAVAILABLE,
            QueueFullException.class, Reason.UNAVAILABLE);

    private final Reason reason;
    private final @Nullable Decision decision;

    private Refusal(Reason reason, @Nullable Decision decision) {
        this.reason = reason;
        this.decision = decision;
    }

    /** Returns a refusal that no limiter made. */
    public static Refusal of(Reason reason) {
        return new Refusal(reason, null);
    }

    /** Returns the refusal for a limiter's denial. */
    public static Refusal denied(Decision decision) {
        return new Refusal(decision.canNeverPass() ? Reason.NEVER_ALLOWED : Reason.RATE_LIMITED, decision);
    }

    /** Returns the refusal that one of Baton's exceptions stands for, and logs those that are the service's trouble. */
    public static Optional<Refusal> causedBy(Throwable failure) {
        Throwable cause = CallStyle.unwrap(failure);
        if (cause instanceof LimitDeniedException denial) {
            return Optional.of(denied(denial.decision()));
        }
        Optional<Reason> reason = REASONS.entrySet().stream()
                .filter(entry -> entry.getKey().isInstance(cause))
                .map(Map.Entry::getValue)
                .findAny();
        reason.filter(found -> found == Reason.UNAVAILABLE || found == Reason.LOCK_LOST)
                .ifPresent(found -> LOG.warn("Answering {}: {}", found.status, cause.getMessage()));
        return reason.map(Refusal::of);
    }

    /** Returns the reason. */
    public Reason reason() {
        return reason;
    }

    /** Returns the limiter's denial, if that is the reason. */
    public Optional<Decision> decision() {
        return Optional.ofNullable(decision);
    }

    /** Returns the usual answer: problem details (RFC 9457), with {@code Retry-After} where trying again can help. */
    public HttpAnswer problem() {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        if (decision != null) {
            headers.addAll(RateLimitFields.of(decision));
        } else if (reason == Reason.UNAVAILABLE || reason == Reason.LOCK_BUSY || reason == Reason.STILL_RUNNING) {
            headers.add(Map.entry("Retry-After", "1"));
        }
        String json = "{\"type\":\"about:blank\",\"title\":\"" + reason.title + "\",\"status\":" + reason.status
                + ",\"detail\":\"" + reason.detail + "\"}";
        return new HttpAnswer(reason.status, headers, new byte[0]).withBody("application/problem+json", json);
    }
}
