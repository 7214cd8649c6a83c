package dev.baton.jedis;

import dev.baton.spi.MaybeSentException;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ServerErrorException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;

/** Turns what Jedis throws into the SPI's exceptions. */
final class Failures {
    private Failures() {}

    static NotSentException closed() {
        return new NotSentException("The Jedis backend is closed", null);
    }

    static ServerErrorException serverError(JedisDataException reply) {
        // The reply to an unknown command repeats its arguments, and those of AUTH are a password.
        return new ServerErrorException(reason(reply).replaceFirst("(?s), with args beginning with.*", ""), null);
    }

    static RuntimeException beforeSending(Object server, Throwable failure) {
        if (failure instanceof NotSentException notSent) {
            return notSent;
        }
        if (rootCause(failure) instanceof JedisDataException reply) {
            return serverError(reply);
        }
        return new NotSentException("Cannot connect to " + server + ": " + reason(failure), failure);
    }

    static RuntimeException afterSending(Server server, Throwable failure) {
        return failure instanceof JedisDataException reply
                ? serverError(reply)
                : new MaybeSentException("Lost the connection to " + server + ": " + reason(failure), failure);
    }

    /** Chooses which of two servers' failures to report. A refusal says more than a server that is down. */
    static RuntimeException moreTelling(@Nullable RuntimeException earlier, RuntimeException later) {
        return earlier instanceof ServerErrorException ? earlier : later;
    }

    static String reason(Throwable failure) {
        // Jedis keeps why it could not connect among the suppressed exceptions.
        Throwable[] attempts = failure.getSuppressed();
        Throwable telling = attempts.length > 0 ? attempts[0] : failure;
        return telling.getMessage() == null ? telling.toString() : telling.getMessage();
    }

    private static Throwable rootCause(Throwable failure) {
        return failure.getCause() == null ? failure : rootCause(failure.getCause());
    }
}
