package dev.baton.cdi;

import dev.baton.Baton;
import dev.baton.cdi.internal.DiscoveredSingleton;
import dev.baton.cdi.internal.PayloadCodecs;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import jakarta.enterprise.util.TypeLiteral;
import jakarta.inject.Inject;

/** A bean that opens queues to send what a {@link QueueListener} of the same type reads, here or in Spring. */
@DiscoveredSingleton
public final class BatonQueues {
    private final Baton baton;
    private final PayloadCodecs codecs;

    @Inject
    BatonQueues(Baton baton, PayloadCodecs codecs) {
        this.baton = baton;
        this.codecs = codecs;
    }

    /** Returns a queue with the default options. For others, pass {@link #codec(Class)} to {@code Baton.queue}. */
    public <T> WorkQueue<T> queue(String name, Class<T> type) {
        return baton.queue(name, codec(type));
    }

    /** As {@link #queue(String, Class)}, for a generic type. */
    public <T> WorkQueue<T> queue(String name, TypeLiteral<T> type) {
        return baton.queue(name, codec(type));
    }

    /**
     * Returns a type's codec: a {@link PayloadCodec} bean, bytes as they are, a simple value as text, or else JSON.
     *
     * @throws IllegalArgumentException if the type could not be read back
     */
    @SuppressWarnings("unchecked")
    public <T> PayloadCodec<T> codec(Class<T> type) {
        return (PayloadCodec<T>) codecs.of(type);
    }

    /** As {@link #codec(Class)}, for a generic type. */
    @SuppressWarnings("unchecked")
    public <T> PayloadCodec<T> codec(TypeLiteral<T> type) {
        return (PayloadCodec<T>) codecs.of(type.getType());
    }
}
