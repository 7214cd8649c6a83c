package dev.baton.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashSlotTest {
    /** The expected values are CLUSTER KEYSLOT's. */
    @ParameterizedTest
    @CsvSource({"123456789, 12739", "foo, 12182", "a{foo}{b}, 12182", "}{somekey}, 11058", "{}foo, 9500", "{foo, 13308"
    })
    void slotsAreTheServers(String key, int slot) {
        assertThat(HashSlot.of(key.getBytes(UTF_8))).isEqualTo(slot);
    }
}
