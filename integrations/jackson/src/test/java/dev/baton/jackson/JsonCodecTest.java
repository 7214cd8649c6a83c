package dev.baton.jackson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonCodecTest {
    record Mail(String to, long size) {}

    @Test
    void genericPayloadComesBackAsItWent() {
        JsonCodec<List<Mail>> codec = JsonCodec.of(new ObjectMapper(), new TypeReference<>() {});
        List<Mail> mails = List.of(new Mail("é", Long.MAX_VALUE));
        assertThat(codec.encode(mails)).asString(UTF_8).isEqualTo("[{\"to\":\"é\",\"size\":9223372036854775807}]");
        assertThat(codec.decode(codec.encode(mails))).isEqualTo(mails);
    }

    @Test
    void textAfterTheValueIsAnError() {
        assertThatThrownBy(() -> JsonCodec.of(new ObjectMapper(), Mail.class).decode("{} {}".getBytes(UTF_8)))
                .isInstanceOf(UncheckedIOException.class);
    }
}
