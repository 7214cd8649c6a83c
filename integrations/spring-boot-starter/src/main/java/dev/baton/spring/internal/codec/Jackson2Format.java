package dev.baton.spring.internal.codec;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.baton.jackson.JsonCodec;
import dev.baton.queue.PayloadCodec;
import java.lang.reflect.Type;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;

/** JSON through Jackson 2. */
record Jackson2Format(ObjectMapper mapper) implements JsonFormat {
    static Optional<JsonFormat> find(BeanFactory beans) {
        return Optional.ofNullable(beans.getBeanProvider(ObjectMapper.class).getIfAvailable())
                .map(Jackson2Format::new);
    }

    @Override
    public PayloadCodec<Object> codec(Type type) {
        return JsonCodec.of(mapper, mapper.constructType(type));
    }

    @Override
    public Optional<String> whyUnreadable(Type type) {
        return JsonCodec.whyUnreadable(mapper, mapper.constructType(type));
    }
}
