package dev.baton.guard;

import com.google.common.base.Strings;
import dev.baton.ConfigurationException;
import java.security.Principal;

/**
 * Names a user for {@link GuardedCall#byCaller}, alike in every framework. Stored keys are derived from that text, so its
 * form must not change.
 */
public final class CallerNames {
    /** The text for all visitors who have not signed in. It keeps their keys apart from those of work with no user. */
    public static final String ANONYMOUS = "anonymous";

    private CallerNames() {}

    /**
     * Returns the text for a signed-in user.
     *
     * @param realm who vouches for the name, such as a token's issuer, or empty. A name is unique only within its realm
     * @throws ConfigurationException if the user has no name
     */
    public static String of(String realm, Principal user) {
        String name = user.getName();
        if (Strings.isNullOrEmpty(name)) {
            throw unnamed("The signed-in user has no name");
        }
        // The length keeps the realm and the name apart.
        return "user " + realm.length() + ":" + realm + name;
    }

    /** Returns the exception for a user whose keys cannot be told from another's. */
    public static ConfigurationException unnamed(String cause) {
        return new ConfigurationException(cause
                + ", so Baton cannot tell users' idempotency keys apart. Have the principal implement java.security.Principal, or set"
                + " shared = true and put the user in the key");
    }
}
