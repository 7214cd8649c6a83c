package dev.baton.core.async;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class RelayExecutorTest {
    private final Deque<Runnable> threadsOnTheirWay = new ArrayDeque<>();
    private final List<String> ran = new ArrayList<>();
    private boolean refuses;

    private final RelayExecutor relay = new RelayExecutor(thread -> {
        if (refuses) {
            throw new RejectedExecutionException();
        }
        threadsOnTheirWay.add(thread);
    });

    @Test
    void oneThreadRunsABurstOfShortTasksInOrder() {
        List.of("a", "b", "c").forEach(name -> relay.execute(() -> ran.add(name)));
        assertThat(threadsOnTheirWay).hasSize(1);
        threadsOnTheirWay.remove().run();
        assertThat(ran).containsExactly("a", "b", "c");
        assertThat(threadsOnTheirWay).hasSize(1);
    }

    @Test
    void aTaskThatHasNotEndedHoldsUpNoOther() {
        relay.execute(() -> {
            threadsOnTheirWay.remove().run();
            relay.execute(() -> ran.add("added meanwhile"));
            threadsOnTheirWay.remove().run();
            ran.add("long");
        });
        relay.execute(() -> ran.add("behind it"));
        threadsOnTheirWay.remove().run();
        assertThat(ran).containsExactly("behind it", "added meanwhile", "long");
    }

    @Test
    void aRefusedTaskNeverRunsAndAcceptedOnesRunWithoutMoreThreads() {
        refuses = true;
        assertThatThrownBy(() -> relay.execute(() -> ran.add("refused")))
                .isInstanceOf(RejectedExecutionException.class);
        refuses = false;
        List.of("a", "b").forEach(name -> relay.execute(() -> ran.add(name)));
        refuses = true;
        threadsOnTheirWay.remove().run();
        assertThat(ran).containsExactly("a", "b");
    }
}
