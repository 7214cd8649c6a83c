package dev.baton.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyspaceTest {
    private final Keyspace keys = new Keyspace("app");

    @Test
    void keysHaveTheStoredFormat() {
        assertThat(keys.key("lock", "invoice:42")).isEqualTo("app:v1:lock:{invoice:42}");
        assertThat(keys.key("lock", "}{%")).isEqualTo("app:v1:lock:{%7D%7B%25}");
        assertThat(keys.key("limit", "a:b", "c:d")).isEqualTo("app:v1:limit:{a%3Ab:c:d}");
        assertThat(Keyspace.receipt("app:v1:queue:{q}:due", "id")).isEqualTo("app:v1:queue:{q}:receipt:id");
    }

    /** The expected values are CLUSTER KEYSLOT's. */
    @ParameterizedTest
    @CsvSource({"123456789, 12739", "foo, 12182", "somekey, 11058"})
    void slotsAreTheServers(String name, int slot) {
        assertThat(Keyspace.slot(keys.key("lock", name))).isEqualTo(slot);
    }
}
