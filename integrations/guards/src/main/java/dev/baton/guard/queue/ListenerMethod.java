package dev.baton.guard.queue;

import dev.baton.ConfigurationException;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import java.lang.annotation.Annotation;
import java.util.Optional;

/** A method that listens to a queue, as its framework knows it. Its {@code toString} names the method. */
public interface ListenerMethod {
    /** Returns its annotation, which has the attributes of {@code dev.baton.cdi.QueueListener}. */
    Annotation annotation();

    /** Returns an attribute's text with its property placeholders filled in. */
    String resolve(String attribute);

    /** Returns what reads its payloads. */
    PayloadCodec<Object> payloadCodec();

    /** Returns what stores the values that {@link #call} returns. */
    ListenerResult result();

    /** Calls the method, waits until its work has ended, and returns that work's value if it has one. */
    Optional<Object> call(Delivery<Object> delivery) throws Exception;

    /** Returns the exception that fails the start, and names the method. */
    ConfigurationException mistake(String reason, Throwable cause);
}
