package dev.baton.jedis;

import dev.baton.spi.NotSentException;
import dev.baton.spi.ServerErrorException;
import redis.clients.jedis.exceptions.JedisDataException;

/** Turns what Jedis throws into the SPI's exceptions. */
final class Failures {
    private Failures() {}

    static NotSentException closed() {
        return new NotSentException("The Jedis backend is closed", null);
    }

    static ServerErrorException serverError(JedisDataException reply) {
        // The reply to an unknown command repeats its arguments, and those of AUTH are a password.
        String error = String.valueOf(reply.getMessage());
        int arguments = error.indexOf(", with args beginning with");
        return new ServerErrorException(arguments < 0 ? error : error.substring(0, arguments), null);
    }

    /** Describes a failure that came before any call was written. */
    static RuntimeException beforeSending(Object server, Throwable failure) {
        if (failure instanceof NotSentException notSent) {
            return notSent;
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof JedisDataException reply && cause.getCause() == null) {
                return serverError(reply);
            }
        }
        return new NotSentException("Cannot connect to " + server + ": " + reason(failure), failure);
    }

    static String reason(Throwable failure) {
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }
}
