package dev.baton.core.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
    private static final Endpoint SERVER =
            new ServerUri("redis://cache").endpoint().build();
    private static final Endpoint EMBEDDED =
            new ServerUri("embedded:").endpoint().build();

    private final BackendProvider jedis = new Named("jedis");
    private final BackendProvider lettuce = new Named("lettuce");
    private final BackendProvider embedded = new Named("embedded");

    private record Named(String name) implements BackendProvider {
        @Override
        public boolean supports(Endpoint endpoint) {
            return name.equals("embedded") == (endpoint.topology() == Endpoint.Topology.EMBEDDED);
        }

        @Override
        public Backend open(Endpoint endpoint) {
            throw new AssertionError("Choosing opens nothing");
        }
    }

    @Test
    void theOnlyOneThatFitsIsChosen() {
        assertThat(Discovery.choose(List.of(embedded, jedis), null, SERVER)).isEqualTo(jedis);
        assertThat(Discovery.choose(List.of(jedis, embedded), null, EMBEDDED)).isEqualTo(embedded);
    }

    @Test
    void aNameChoosesAmongSeveral() {
        assertThat(Discovery.choose(List.of(jedis, lettuce), "Lettuce", SERVER)).isEqualTo(lettuce);
    }

    @Test
    void severalAreAnErrorThatSaysHowToChoose() {
        assertThatThrownBy(() -> Discovery.choose(List.of(lettuce, embedded, jedis), null, SERVER))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(": jedis, lettuce.", "?backend=", "-Dbaton.backend=");
    }

    @Test
    void aServerUriNeverFallsBackToTheEmbeddedBackend() {
        assertThatThrownBy(() -> Discovery.choose(List.of(embedded), null, SERVER))
                .hasMessageContainingAll("Found: embedded", "baton-backend-jedis");
        assertThatThrownBy(() -> Discovery.choose(List.of(embedded, jedis), "embedded", SERVER))
                .hasMessageContaining("\"embedded\" cannot open the standalone server cache:6379");
    }

    @Test
    void anUnknownNameListsWhatWasFound() {
        assertThatThrownBy(() -> Discovery.choose(List.of(jedis), "jeddis", SERVER))
                .hasMessageContainingAll("\"jeddis\"", "Found: jedis");
    }

    @Test
    void noBackendSaysWhatToAdd() {
        assertThatThrownBy(() -> Baton.connect("embedded:"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("Found: none", "dev.baton:baton-backend-embedded");
    }
}
