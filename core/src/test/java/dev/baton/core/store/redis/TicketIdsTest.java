package dev.baton.core.store.redis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TicketIdsTest {
    @ParameterizedTest
    @ValueSource(strings = {"7@web-1.example.com", "1@under_40score", "1@a b+c%20", "1@hôte~", "1@host!"})
    void aProcessComesBackFromAnIdThatTheFirstReleaseCanImport(String process) {
        String id = "a_b-c.1z" + TicketIds.suffix(process);
        assertThat(id).matches("[\\w-]+\\.\\w+");
        assertThat(TicketIds.processOf(id)).contains(process);
    }

    @Test
    void anUnderscoreInTheClientsIdStartsNoProcess() {
        assertThat(TicketIds.processOf("a_b_c.1z")).isEmpty();
    }
}
