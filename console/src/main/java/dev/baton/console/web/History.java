package dev.baton.console.web;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.baton.console.html.Sample;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The recent values behind the charts. A series grows while someone has its page open, and everyone sees the same. */
public final class History {
    private static final Duration KEPT = Duration.ofMinutes(15);
    private static final Duration SHORTEST_STEP = Duration.ofSeconds(1);
    private static final int MOST_SERIES = 500;

    private final InstantSource clock;
    private final LoadingCache<List<String>, Deque<Sample>> series = CacheBuilder.newBuilder()
            .maximumSize(MOST_SERIES)
            .expireAfterAccess(KEPT)
            .build(CacheLoader.from(() -> new ArrayDeque<>()));

    History(InstantSource clock) {
        this.clock = clock;
    }

    /**
     * Adds the present value to a series, and returns the series.
     *
     * @param key such as {@code "queue", name, "ready"}
     */
    public List<Sample> record(double value, String... key) {
        Deque<Sample> samples = series.getUnchecked(List.of(key));
        synchronized (samples) {
            Instant now = clock.instant();
            samples.removeIf(sample ->
                    sample.time().isBefore(now.minus(KEPT)) || sample.time().isAfter(now));
            // A value that comes too soon to be kept is still shown, so that a chart agrees with the figures beside it.
            List<Sample> shown = new ArrayList<>(samples);
            if (samples.isEmpty()
                    || !samples.getLast().time().plus(SHORTEST_STEP).isAfter(now)) {
                samples.add(new Sample(now, value));
            } else {
                shown.remove(shown.size() - 1);
            }
            shown.add(new Sample(now, value));
            return shown;
        }
    }

    /** As {@link #record(double, String...)}, for a count. */
    public List<Sample> record(long count, String... key) {
        return record((double) count, key);
    }

    /** As {@link #record}, for a total that only grows. Returns its growth per second, with nothing where it was reset. */
    public List<Sample> recordRate(long total, String... key) {
        List<Sample> totals = record(total, key);
        List<Sample> rates = new ArrayList<>();
        for (int i = 1; i < totals.size(); i++) {
            Sample before = totals.get(i - 1);
            Sample after = totals.get(i);
            double seconds = Duration.between(before.time(), after.time()).toMillis() / 1000.0;
            if (after.value() >= before.value()) {
                rates.add(new Sample(after.time(), (after.value() - before.value()) / seconds));
            }
        }
        return rates;
    }
}
