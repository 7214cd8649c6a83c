package dev.baton.spring.internal.listener;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.BatonException;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PermanentFailureException;
import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.codec.Codecs;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.ResolvableType;

/** Acknowledges a message with what its listener has returned, for a sender who has asked for that. */
@FunctionalInterface
interface ListenerResult {
    Logger LOG = LoggerFactory.getLogger(ListenerResult.class);

    /** For a listener that has no result. Its worker acknowledges the message. */
    ListenerResult NONE = (delivery, value) -> {};

    void leave(Delivery<?> delivery, Object value);

    /** For a value that a method returns for no other purpose, so a type that cannot be stored is a mistake. */
    static ListenerResult ofReturned(AnnotatedMethod method, ResolvableType type) {
        checkArgument(
                !Future.class.isAssignableFrom(type.toClass()),
                "nothing tells when a plain Future ends. Return a CompletionStage");
        try {
            return storing(method, type);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("what it returns cannot be kept as a result: " + e.getMessage(), e);
        }
    }

    /** For the value of a future or a publisher, which may be returned only to say when the work has ended. */
    static ListenerResult ofAwaited(AnnotatedMethod method, ResolvableType type) {
        try {
            return storing(method, type);
        } catch (IllegalArgumentException e) {
            AtomicBoolean warned = new AtomicBoolean();
            return (delivery, value) -> {
                if (!warned.getAndSet(true)) {
                    LOG.warn("A sender has asked for the result of {}, and gets none: {}", method, e.getMessage());
                }
            };
        }
    }

    private static ListenerResult storing(AnnotatedMethod method, ResolvableType type) {
        if (Codecs.hasNoValue(type)) {
            return NONE;
        }
        PayloadCodec<Object> codec = new Codecs(method.beans()).of(type);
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
            LOG.debug("The worker will send the result of {} again", delivery, e);
        }
    }

    /** Another attempt would do the work again, and fail in the same way. */
    private static PermanentFailureException unstorable(RuntimeException cause) {
        return new PermanentFailureException(
                "The listener has done its work, but its result cannot be stored: " + cause.getMessage(), cause);
    }
}
