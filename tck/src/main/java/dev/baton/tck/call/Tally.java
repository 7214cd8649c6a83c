package dev.baton.tck.call;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.BatonListener;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Counts a client's answered calls, so that a rule knows when a wait has reached the server. */
public final class Tally implements BatonListener {
    private final Map<String, Integer> answered = new ConcurrentHashMap<>();
    private final Stage stage;

    public Tally(Stage stage) {
        this.stage = stage;
    }

    /** Opens a client that reports here. If it subscribes at connect time or later, it may not have done so yet. */
    public Baton client(Link link) {
        return link.client(builder -> builder.listener(this));
    }

    @Override
    public void onCall(String operation, Duration elapsed, @Nullable BatonException failure) {
        if (failure == null) {
            answered.merge(operation, 1, Integer::sum);
        }
    }

    /** Waits until the server has answered this many calls of a script, such as {@code lock/acquire}. */
    public void await(String operation, int count) {
        stage.await(count + " of " + operation, () -> answered.getOrDefault(operation, 0) >= count);
    }
}
