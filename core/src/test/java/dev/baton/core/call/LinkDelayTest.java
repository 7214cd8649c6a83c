package dev.baton.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LinkDelayTest {
    private final LinkDelay delay = new LinkDelay();

    @Test
    void onlyAQuickLinkIsShorterThanWakingManyCallers() {
        assertThat(delay.isShorterThanWaking(64)).as("before any reply").isFalse();
        delay.observe(1_000_000);
        assertThat(delay.isShorterThanWaking(64)).isFalse();
        delay.observe(20_000);
        assertThat(delay.isShorterThanWaking(64)).isTrue();
        assertThat(delay.isShorterThanWaking(8)).as("a few callers").isFalse();
    }
}
