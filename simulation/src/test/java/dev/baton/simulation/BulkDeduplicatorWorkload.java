package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.counter.BulkDeduplicator;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** Programs that bring overlapping lists of keys. One caller gets each, and a key that nobody got is free in the end. */
final class BulkDeduplicatorWorkload implements Workload {
    /** More than one call takes. */
    private static final int LONG_LIST = 260;

    private final Simulation run;
    private final Map<String, Call<?>> owners = new HashMap<>();
    private final Set<String> brought = new TreeSet<>();

    BulkDeduplicatorWorkload(Simulation run) {
        this.run = run;
    }

    @Override
    public void start() {
        run.startPrograms(run.chance.between(2, 4), 2 * SECOND, (client, next) -> {
            long first = 4 * (run.now() / SECOND) + run.chance.between(0, 4);
            long size = run.chance.percent(3) ? LONG_LIST : run.chance.between(1, 5);
            String start = size == LONG_LIST ? "long" : "page";
            List<String> keys = LongStream.range(first, first + size)
                    .mapToObj(i -> start + i)
                    .toList();
            brought.addAll(keys);
            Call<?> made = run.calls.make(
                    client,
                    "firstSeen " + size + " from " + keys.get(0),
                    pages(client).firstSeen(keys),
                    call -> {
                        if (call.isAnswered()) {
                            call.answer.forEach(key -> give(key, call));
                        }
                        next.run();
                    });
            if (run.chance.percent(15)) {
                client.after(run.chance.mostlyShort(SECOND / 10), () -> made.future.cancel(false));
            }
        });
    }

    @Override
    public void finish() {
        // A claim is given back for the last time once no copy of its call can land.
        run.runUntil(run.programsEnd + 2 * run.longestCallTimeout() + Bounds.RECOVERY);
        Set<String> free = Set.copyOf(
                run.calls.await("firstSeen of all", pages(run.survivor()).firstSeen(brought)));
        for (String key : brought) {
            Call<?> owner = owners.get(key);
            if (free.contains(key)) {
                run.check(
                        owner == null || run.faults.mayHaveLost(owner.start, run.now()),
                        () -> key + " was forgotten: " + owner);
            } else {
                run.check(owner != null || run.faults.mayHaveLeftOrphans(), () -> key + " is taken, but by no caller");
            }
        }
    }

    private static BulkDeduplicator.Async pages(ClientProcess client) {
        return client.baton.bulkDeduplicator("pages", Duration.ofHours(1)).async();
    }

    private void give(String key, Call<?> call) {
        Call<?> earlier = owners.put(key, call);
        run.trace.require(
                earlier == null || run.faults.mayHaveLost(Math.min(earlier.start, call.start), run.now()),
                () -> "Two callers have " + key + ": " + earlier + ", and " + call);
    }
}
