package dev.baton.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.ServerErrorException;
import org.junit.jupiter.api.Test;

class TroubleTest {
    @Test
    void fullMemoryRulesOutADriversEarlierCopyOnlyIfThatWouldHaveLeftAReceipt() {
        Trouble full = Trouble.of(new ServerErrorException("OOM command not allowed", null));
        assertThat(full.mayHaveRun(true, Route.Effect.REPEATABLE)).isTrue();
        assertThat(full.mayHaveRun(true, Route.Effect.ONCE)).isFalse();
        assertThat(full.mayHaveRun(false, Route.Effect.REPEATABLE)).isFalse();
    }
}
