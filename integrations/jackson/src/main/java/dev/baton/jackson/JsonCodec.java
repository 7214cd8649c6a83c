package dev.baton.jackson;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import dev.baton.queue.PayloadCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/**
 * Payloads as JSON, with the settings of the application's mapper.
 *
 * @param <T> the payload's type
 */
public final class JsonCodec<T> implements PayloadCodec<T> {
    private final ObjectReader reader;
    private final ObjectWriter writer;

    private JsonCodec(ObjectMapper mapper, JavaType type) {
        reader = mapper.readerFor(type).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        writer = mapper.writerFor(type);
    }

    /** Returns the codec for a class. */
    public static <T> JsonCodec<T> of(ObjectMapper mapper, Class<T> type) {
        return new JsonCodec<>(mapper, mapper.constructType(type));
    }

    /** Returns the codec for a generic type. */
    public static <T> JsonCodec<T> of(ObjectMapper mapper, TypeReference<T> type) {
        return new JsonCodec<>(mapper, mapper.constructType(type));
    }

    /** Returns the codec for a type that is known only at run time. */
    public static JsonCodec<Object> of(ObjectMapper mapper, JavaType type) {
        return new JsonCodec<>(mapper, type);
    }

    /** Returns why no JSON at all could be read as a type, as for an interface or a class with no usable constructor. */
    public static Optional<String> whyUnreadable(ObjectMapper mapper, JavaType type) {
        try {
            mapper.readValue("{}", type);
            return Optional.empty();
        } catch (InvalidDefinitionException e) {
            return Optional.of(e.getOriginalMessage());
        } catch (IOException | RuntimeException needsOtherContent) {
            return Optional.empty();
        }
    }

    @Override
    public byte[] encode(T payload) {
        try {
            return writer.writeValueAsBytes(payload);
        } catch (IOException e) {
            throw new IllegalArgumentException("The payload cannot be written as JSON: " + e.getMessage(), e);
        }
    }

    @Override
    public T decode(byte[] bytes) {
        try {
            return reader.readValue(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
