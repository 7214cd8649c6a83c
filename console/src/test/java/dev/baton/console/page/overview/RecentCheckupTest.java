package dev.baton.console.page.overview;

import static dev.baton.ConnectionState.Status.CONNECTED;
import static dev.baton.ConnectionState.Status.DOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.UnavailableException;
import dev.baton.console.MovableTicker;
import dev.baton.console.operator.doctor.Checkup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class RecentCheckupTest {
    private static final Checkup FOUND = new Checkup(Instant.EPOCH, List.of());

    private final MovableTicker clock = new MovableTicker();
    private final Queue<Runnable> background = new ArrayDeque<>();
    private final RecentCheckup recent = new RecentCheckup(clock, background::add);

    @Test
    void nobodyWaitsForARunAndOneServesAllForAMinute() {
        assertThat(recent.get(CONNECTED, () -> FOUND).checkup()).isEmpty();
        clock.advance(Duration.ofMinutes(5));
        assertThat(recent.get(CONNECTED, () -> FOUND).checkup()).isEmpty();
        background.remove().run();

        clock.advance(Duration.ofSeconds(59));
        assertThat(recent.get(CONNECTED, () -> FOUND).checkup()).contains(FOUND);
        assertThat(background).isEmpty();
        clock.advance(Duration.ofSeconds(1));
        assertThat(recent.get(CONNECTED, () -> FOUND).checkup()).contains(FOUND);
        assertThat(background).hasSize(1);
    }

    @Test
    void findingsDoNotOutliveTheStateThatTheyWereMadeIn() {
        recent.get(CONNECTED, () -> FOUND);
        background.remove().run();

        clock.advance(Duration.ofSeconds(3));
        recent.get(DOWN, () -> {
            throw new UnavailableException("no answer");
        });
        background.remove().run();
        assertThat(recent.get(DOWN, () -> FOUND).failure()).contains("no answer");

        clock.advance(Duration.ofSeconds(3));
        recent.get(DOWN, () -> FOUND);
        assertThat(background).hasSize(1);
    }
}
