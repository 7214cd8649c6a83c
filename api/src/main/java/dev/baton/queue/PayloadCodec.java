package dev.baton.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.internal.Checks;
import java.util.function.Function;

/**
 * Turns a queue's payloads into bytes and back. It must be thread-safe. It runs on the calling thread, the executor, or the thread of a worker's handler.
 *
 * @param <T> the payload's type
 */
public interface PayloadCodec<T> {
    /** Returns the bytes to store, which the codec must not change afterwards. */
    byte[] encode(T payload);

    /** Returns the payload that {@code bytes} stand for, or throws an unchecked exception. */
    T decode(byte[] bytes);

    /** Returns the codec for text. */
    static PayloadCodec<String> utf8() {
        return of(text -> Checks.utf8("payload", text), bytes -> new String(bytes, UTF_8));
    }

    /** Returns the codec for raw bytes. */
    static PayloadCodec<byte[]> bytes() {
        return of(byte[]::clone, bytes -> bytes);
    }

    /** Returns a codec made of two functions. */
    static <T> PayloadCodec<T> of(Function<? super T, byte[]> encoder, Function<byte[], ? extends T> decoder) {
        requireNonNull(encoder, "encoder");
        requireNonNull(decoder, "decoder");
        return new PayloadCodec<>() {
            @Override
            public byte[] encode(T payload) {
                return encoder.apply(payload);
            }

            @Override
            public T decode(byte[] bytes) {
                return decoder.apply(bytes);
            }
        };
    }
}
