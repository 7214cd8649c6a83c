package dev.baton.guard.queue;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.BatonException;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PermanentFailureException;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Acknowledges a message with what its listener has returned, for a sender who has asked for that. */
@FunctionalInterface
public interface ListenerResult {
    /** For a listener that has no result. Its worker acknowledges the message. */
    ListenerResult NONE = (delivery, value) -> {};

    /** Acknowledges the message with this value. */
    void leave(Delivery<?> delivery, Object value);

    /**
     * For a value that a method returns for no other purpose, so a type that cannot be stored is a mistake.
     *
     * @param codec gives nothing for a type with no value, and throws IllegalArgumentException for one that has no codec
     */
    static ListenerResult ofReturned(Class<?> type, Supplier<Optional<PayloadCodec<Object>>> codec) {
        checkArgument(
                !Future.class.isAssignableFrom(type),
                "nothing tells when a plain Future ends. Return a CompletionStage");
        try {
            return codec.get().map(ListenerResult::storing).orElse(NONE);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("what it returns cannot be kept as a result: " + e.getMessage(), e);
        }
    }

    /** For the value of a future or a publisher, which may be returned only to say when the work has ended. */
    static ListenerResult ofAwaited(ListenerMethod method, Supplier<Optional<PayloadCodec<Object>>> codec) {
        try {
            return codec.get().map(ListenerResult::storing).orElse(NONE);
        } catch (IllegalArgumentException e) {
            AtomicBoolean warned = new AtomicBoolean();
            return (delivery, value) -> {
                if (!warned.getAndSet(true)) {
                    LoggerFactory.getLogger(ListenerResult.class)
                            .warn("A sender has asked for the result of {}, and gets none: {}", method, e.getMessage());
                }
            };
        }
    }

    private static ListenerResult storing(PayloadCodec<Object> codec) {
        return (delivery, value) -> acknowledge(delivery, value, codec);
    }

    private static void acknowledge(Delivery<?> delivery, Object value, PayloadCodec<Object> codec) {
        byte[] bytes;
        try {
            bytes = codec.encode(value);
        } catch (RuntimeException e) {
            throw unstorable(e);
        }
        try {
            delivery.ackWith(bytes, PayloadCodec.bytes());
        } catch (IllegalArgumentException tooLarge) {
            throw unstorable(tooLarge);
        } catch (BatonException e) {
            LoggerFactory.getLogger(ListenerResult.class)
                    .debug("The worker will send the result of {} again", delivery, e);
        }
    }

    /** Another attempt would do the work again, and fail in the same way. */
    private static PermanentFailureException unstorable(RuntimeException cause) {
        return new PermanentFailureException(
                "The listener has done its work, but its result cannot be stored: " + cause.getMessage(), cause);
    }
}
