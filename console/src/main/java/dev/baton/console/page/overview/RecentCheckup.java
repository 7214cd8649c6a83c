package dev.baton.console.page.overview;

import com.google.common.base.Ticker;
import dev.baton.BatonException;
import dev.baton.ConnectionState;
import dev.baton.console.operator.doctor.Checkup;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The doctor's latest findings. Its checks can take seconds, so they run in the background, and only while someone looks. */
final class RecentCheckup {
    private static final Logger LOG = LoggerFactory.getLogger(RecentCheckup.class);

    private static final Duration LIFETIME = Duration.ofMinutes(1);

    /** How soon it tries again after a failure, or after the connection's state has changed. */
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(3);

    /** Both parts are empty until the first run has ended. */
    record Latest(Optional<Checkup> checkup, Optional<String> failure) {}

    private final Ticker ticker;
    private final Executor background;
    private Latest latest = new Latest(Optional.empty(), Optional.empty());
    private ConnectionState.@Nullable Status statusAtStart;
    private long endedAt;
    private boolean isRunning;

    RecentCheckup(Ticker ticker, Executor background) {
        this.ticker = ticker;
        this.background = background;
    }

    static RecentCheckup onOwnThread() {
        return new RecentCheckup(Ticker.systemTicker(), run -> {
            Thread thread = new Thread(run, "baton-console-doctor");
            thread.setDaemon(true);
            thread.start();
        });
    }

    /** Returns at once, and starts a new run if one is due. */
    synchronized Latest get(ConnectionState.Status status, Supplier<Checkup> doctor) {
        boolean isOutdated = latest.failure.isPresent() || status != statusAtStart;
        boolean isDue =
                statusAtStart == null || ticker.read() - endedAt >= (isOutdated ? SHORTEST_PAUSE : LIFETIME).toNanos();
        if (isDue && !isRunning) {
            isRunning = true;
            statusAtStart = status;
            background.execute(() -> run(doctor));
        }
        return latest;
    }

    private void run(Supplier<Checkup> doctor) {
        try {
            end(new Latest(Optional.of(doctor.get()), Optional.empty()));
        } catch (BatonException e) {
            end(new Latest(Optional.empty(), Optional.of(String.valueOf(e.getMessage()))));
        } catch (RuntimeException e) {
            LOG.error("The doctor's checks failed", e);
            end(new Latest(Optional.empty(), Optional.of("The console's log has the details")));
        }
    }

    private synchronized void end(Latest outcome) {
        latest = outcome;
        endedAt = ticker.read();
        isRunning = false;
    }
}
