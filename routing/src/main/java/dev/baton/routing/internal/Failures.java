package dev.baton.routing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.baton.ConfigurationException;
import dev.baton.spi.MaybeSentException;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ServerErrorException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds and reads the SPI's exceptions. */
public final class Failures {
    /** What a server says to a login that will fail until someone changes a setting. */
    private static final Pattern LOGIN_REFUSED =
            Pattern.compile("(WRONGPASS|NOAUTH|DENIED|ERR AUTH|ERR DB index" + "|ERR SELECT is not allowed) [^.\n]*");

    private static final Pattern UNKNOWN_COMMAND = Pattern.compile("ERR unknown command .*");
    private static final String TOO_MANY_CLIENTS = "ERR max number of clients";

    private Failures() {}

    /** Returns the last of a failure's causes. */
    public static Throwable root(Throwable failure) {
        return failure.getCause() == null ? failure : root(failure.getCause());
    }

    /** Returns a failure and its causes. */
    static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }

    public static NotSentException closed() {
        return new NotSentException("The connection has been closed", null);
    }

    /** Returns why an attempt to connect has failed, if the server has been silent for so long. */
    public static SocketTimeoutException silence(Duration limit) {
        return new SocketTimeoutException(
                "no answer within " + limit.toMillis() + " ms. Check the port, and whether it wants TLS");
    }

    /** Describes a connection's failure, for a call that was handed to it. */
    static RuntimeException afterSending(String server, Throwable failure) {
        Throwable cause = unwrap(failure);
        if (cause instanceof ServerErrorException error) {
            return withoutArguments(asUtf8(String.valueOf(error.getMessage())));
        }
        return cause instanceof MaybeSentException maybeSent
                ? maybeSent
                : new MaybeSentException("No reply from " + server + ": " + root(cause), cause);
    }

    /** The reply to an unknown command repeats its arguments, which may be a password. */
    private static ServerErrorException withoutArguments(String reply) {
        int arguments = reply.indexOf(", with args beginning with");
        return new ServerErrorException(arguments < 0 ? reply : reply.substring(0, arguments), null);
    }

    /**
     * Most drivers make a character of each byte of an error, Jedis with the byte's sign. So text that consists of such
     * characters, and is valid UTF-8 when they are taken as bytes, is decoded again. Any other was decoded rightly.
     */
    private static String asUtf8(String text) {
        byte[] bytes = new byte[text.length()];
        for (int i = 0; i < bytes.length; i++) {
            char character = text.charAt(i);
            bytes[i] = (byte) character;
            if (character > 0xFF && character != (char) bytes[i]) {
                return text;
            }
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notUtf8) {
            return text;
        }
    }

    /** Returns whether an error reply is about the whole connection, and not about the command that it answers. */
    static boolean refusesConnection(String reply) {
        return reply.startsWith(TOO_MANY_CLIENTS)
                || LOGIN_REFUSED.matcher(reply).lookingAt();
    }

    /** Returns whether the server has refused a command because its connection is no longer logged in. */
    static boolean isLoggedOut(Throwable failure) {
        String reply = reply(failure);
        // The second is the answer to a long command, which the server does not even read.
        return reply.startsWith("NOAUTH ") || reply.startsWith("ERR Protocol error: unauthenticated");
    }

    /** Describes the failure of a new connection's first command. */
    static RuntimeException inHandshake(String server, Throwable failure) {
        Throwable cause = unwrap(failure);
        if (reply(cause).startsWith(TOO_MANY_CLIENTS)) {
            // It passes when another client leaves, so it is an outage and no refusal.
            return new NotSentException("Cannot connect to " + server + ": " + cause.getMessage(), null);
        }
        if (cause instanceof MaybeSentException || cause instanceof NotSentException) {
            // A server at maxclients closes the connection at once, and a driver may not get to read why.
            return new NotSentException(
                    "Cannot connect to " + server + ": the server has not answered. Check the port, whether it wants"
                            + " TLS, and whether it has reached maxclients",
                    cause);
        }
        return beforeSending(server, cause);
    }

    /** Describes a failure that came before the call was written. */
    static RuntimeException beforeSending(String server, Throwable failure) {
        Throwable cause = unwrap(failure);
        if (cause instanceof ServerErrorException
                || cause instanceof NotSentException
                || cause instanceof ConfigurationException) {
            return (RuntimeException) cause;
        }
        Optional<Throwable> conflict =
                causes(cause).filter(LinkageError.class::isInstance).findFirst();
        if (conflict.isPresent()) {
            return new ConfigurationException(
                    "The driver does not fit the version of a library beside it, such as Netty: " + conflict.get()
                            + ". Use the versions that the driver was built for",
                    cause);
        }
        // The application's client logs in by itself, and reports a refusal in its own way.
        for (Pattern kind : List.of(LOGIN_REFUSED, UNKNOWN_COMMAND)) {
            Matcher refusal = kind.matcher(messages(cause));
            if (refusal.find()) {
                return withoutArguments(refusal.group());
            }
        }
        Throwable root = root(cause);
        String reason = root instanceof UnknownHostException
                ? "unknown host"
                : Objects.requireNonNullElse(root.getMessage(), root.toString());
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
                .collect(joining("\n", failure.getMessage() + "\n", ""));
    }
}
