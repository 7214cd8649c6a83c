package dev.baton;

import org.jspecify.annotations.Nullable;

/** The settings cannot work: a malformed URI, no backend or several, or credentials that the server rejects. */
public final class ConfigurationException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public ConfigurationException(String message) {
        super(message);
    }

    /** Creates one with this message and cause. */
    public ConfigurationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
