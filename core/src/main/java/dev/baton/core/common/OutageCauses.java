package dev.baton.core.common;

import com.google.common.base.Throwables;
import dev.baton.ConfigurationException;
import dev.baton.OutagePolicy;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.spi.ServerErrorException;
import java.security.cert.CertificateException;

/** Tells an outage, which an {@link OutagePolicy} answers for, from a fault that stays until someone mends it. */
public final class OutageCauses {
    private OutageCauses() {}

    /** Returns whether a call failed because the server could not be reached, or cannot serve anyone for now. */
    public static boolean isOutage(Throwable failure) {
        Throwable cause = failure.getCause();
        // With no cause the client itself refused the call, and a reply that it cannot read is a backend's bug.
        return (failure instanceof UnavailableException || failure instanceof OutcomeUnknownException)
                && cause != null
                && !(cause instanceof IllegalStateException)
                && !needsMending(cause);
    }

    /** Returns whether an attempt has failed for a fault in the settings or rights, of the client or of the server. */
    public static boolean needsMending(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().anyMatch(OutageCauses::isFault);
    }

    /** Returns whether a call failed because the server's memory is full. */
    public static boolean isFullMemory(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> cause instanceof ServerErrorException
                        && AttemptFailure.of(cause).isFullMemory());
    }

    /** A failure to connect has these among its causes. */
    private static boolean isFault(Throwable cause) {
        return cause instanceof ConfigurationException
                || cause instanceof CertificateException
                || (cause instanceof ServerErrorException && !isUnableToServe(AttemptFailure.of(cause)));
    }

    /**
     * Returns whether a failure passes by itself. {@code OUTAGE} is the embedded server's, for a test's outage that fails
     * calls at once.
     */
    public static boolean isUnableToServe(AttemptFailure error) {
        return error.isTransient() || error.toString().startsWith("OUTAGE ");
    }
}
