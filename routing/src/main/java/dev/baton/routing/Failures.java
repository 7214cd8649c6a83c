package dev.baton.routing;

import dev.baton.ConfigurationException;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ServerErrorException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds and reads the SPI's exceptions. */
public final class Failures {
    private static final Pattern LOGIN_REFUSED = Pattern.compile("(WRONGPASS|NOAUTH) [^.\n]*");

    private Failures() {}

    /** Wraps the server's text. The reply to an unknown command repeats its arguments, which may be a password. */
    public static ServerErrorException serverError(String text) {
        int arguments = text.indexOf(", with args beginning with");
        return new ServerErrorException(arguments < 0 ? text : text.substring(0, arguments), null);
    }

    /** Throws unless the driver has a class that came with its oldest supported version. */
    public static void requireDriver(Class<?> driver, String newClass, String oldest) {
        if (!has(driver, newClass)) {
            throw new ConfigurationException("Baton needs " + oldest + " or later, and an older version was found");
        }
    }

    /** Returns whether one class can see another, without loading that. */
    public static boolean has(Class<?> viewer, String name) {
        return viewer.getClassLoader().getResource(name.replace('.', '/') + ".class") != null;
    }

    /** Returns the first cause of a failure. */
    public static Throwable root(Throwable failure) {
        return failure.getCause() == null ? failure : root(failure.getCause());
    }

    static NotSentException closed() {
        return new NotSentException("The connection has been closed", null);
    }

    /** Describes a failure that came before the call was written. */
    static RuntimeException beforeSending(String server, Throwable failure) {
        Throwable cause = unwrap(failure);
        if (cause instanceof ServerErrorException || cause instanceof NotSentException) {
            return (RuntimeException) cause;
        }
        Throwable root = root(cause);
        // The application's client logs in by itself, and reports a refusal in its own way.
        Matcher refusal = LOGIN_REFUSED.matcher(messages(cause));
        if (refusal.find()) {
            return new ServerErrorException(refusal.group(), null);
        }
        String reason = root.getMessage() == null ? root.toString() : root.getMessage();
        return new NotSentException("Cannot connect to " + server + ": " + reason, cause);
    }

    /** Returns the server's text if the failure is its reply, and otherwise an empty string. */
    static String reply(@Nullable Throwable failure) {
        return failure != null && unwrap(failure) instanceof ServerErrorException e
                ? String.valueOf(e.getMessage())
                : "";
    }

    static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Returns a future that fails with the exception itself, where a dependent stage would wrap it. */
    static <T> CompletableFuture<T> unwrapped(CompletableFuture<T> stage) {
        CompletableFuture<T> result = new CompletableFuture<>();
        stage.whenComplete((value, failure) -> {
            if (failure == null) {
                result.complete(value);
            } else {
                result.completeExceptionally(unwrap(failure));
            }
        });
        return result;
    }

    private static String messages(Throwable failure) {
        return Stream.concat(Stream.ofNullable(failure.getCause()), Stream.of(failure.getSuppressed()))
                .map(Failures::messages)
                .reduce(String.valueOf(failure.getMessage()), (all, next) -> all + "\n" + next);
    }
}
