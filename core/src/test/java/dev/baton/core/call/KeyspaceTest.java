package dev.baton.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class KeyspaceTest {
    private final Keyspace keys = new Keyspace("app");

    @Test
    void keysHaveTheStoredFormat() {
        assertThat(keys.key("lock", "invoice:42")).isEqualTo("app:v1:lock:{invoice:42}");
        assertThat(keys.key("lock", "}{%")).isEqualTo("app:v1:lock:{%7D%7B%25}");
        assertThat(keys.key("limit", "a:b", "c:d")).isEqualTo("app:v1:limit:{a%3Ab:c:d}");
        assertThat(Keyspace.receipt("app:v1:queue:{q}:due", "id")).isEqualTo("app:v1:queue:{q}:receipt:id");
    }
}
