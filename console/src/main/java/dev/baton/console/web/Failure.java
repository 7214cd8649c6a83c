package dev.baton.console.web;

import dev.baton.BatonException;
import dev.baton.ConfigurationException;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.console.html.Formats;
import dev.baton.console.operator.Refusal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why a page could not be shown or a change made, in words for the operator. */
record Failure(Status status, String headline, String explanation) {
    private static final Logger LOG = LoggerFactory.getLogger(Failure.class);

    static Failure ofPage(RuntimeException cause) {
        if (cause instanceof Refusal) {
            return because(Status.NOT_FOUND, "Not found", cause);
        } else if (cause instanceof IllegalArgumentException) {
            return because(Status.BAD_REQUEST, "This cannot be shown", cause);
        } else if (cause instanceof UnavailableException || cause instanceof OutcomeUnknownException) {
            return because(Status.UNAVAILABLE, "The server is unavailable", cause);
        } else if (cause instanceof BatonException) {
            return because(Status.UNAVAILABLE, "The server cannot be read", cause);
        }
        return unexpected(cause);
    }

    /** A change may take several calls, so the failure of one does not show that nothing was changed. */
    static Failure ofChange(RuntimeException cause) {
        if (cause instanceof Refusal || cause instanceof ConfigurationException) {
            return because(Status.CONFLICT, "Refused", cause);
        } else if (cause instanceof IllegalArgumentException) {
            return because(Status.BAD_REQUEST, "Refused", cause);
        } else if (cause instanceof OutcomeUnknownException) {
            return because(Status.UNAVAILABLE, "It may or may not have happened. Look before you try again", cause);
        } else if (cause instanceof BatonException) {
            return because(Status.UNAVAILABLE, "The change did not finish", cause);
        }
        return unexpected(cause);
    }

    private static Failure because(Status status, String headline, RuntimeException cause) {
        return new Failure(status, headline, Formats.visible(String.valueOf(cause.getMessage())));
    }

    /** Nobody has checked what its message holds, so that goes only to the log. */
    private static Failure unexpected(RuntimeException cause) {
        LOG.error("The console failed on a request", cause);
        return new Failure(Status.INTERNAL_ERROR, "The console has failed", "Its log has the details.");
    }
}
