package dev.baton;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Checks;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A password, and the ACL user that it belongs to. */
public final class Credentials {
    private final @Nullable String user;
    private final String password;

    private Credentials(@Nullable String user, String password) {
        this.user = user;
        this.password = requireNonNull(password, "password");
    }

    /** Returns the credentials of the server's default user. */
    public static Credentials of(String password) {
        return new Credentials(null, password);
    }

    /** Returns the credentials of an ACL user. */
    public static Credentials of(String user, String password) {
        return new Credentials(Checks.name("user", user), password);
    }

    /** Returns the ACL user, or nothing for the default user. */
    public Optional<String> user() {
        return Optional.ofNullable(user);
    }

    /** Returns the password. */
    public String password() {
        return password;
    }

    /** Names the user, and never the password. */
    @Override
    public String toString() {
        return "Credentials[" + user().orElse("default") + "]";
    }
}
