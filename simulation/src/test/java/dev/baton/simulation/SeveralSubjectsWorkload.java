package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.limit.Limit;
import dev.baton.simulation.Operation.Effect;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Programs that charge four subjects at the same moment, which has their calls combined across objects. */
final class SeveralSubjectsWorkload implements Workload {
    private static final Duration PERIOD = Duration.ofDays(100);

    /** The state of its history is how many permits are in use. */
    private record Subject(String name, History<Long> history) {}

    private final Simulation run;
    private final Limit limit;
    private final List<Subject> subjects;

    SeveralSubjectsWorkload(Simulation run) {
        this.run = run;
        long amount = run.chance.between(10, 40);
        limit = run.chance.oneOf(List.of(
                Limit.fixedWindow(amount, PERIOD),
                Limit.slidingWindow(amount, PERIOD),
                Limit.tokenBucket(amount, PERIOD)));
        subjects = Stream.of("ann", "bob", "cy", "di")
                .map(name -> new Subject(name, new History<>(run, 0L)))
                .toList();
    }

    @Override
    public void start() {
        run.trace.add(() -> "each subject has " + limit);
        run.startPrograms(2, 2 * SECOND, (client, next) -> {
            AtomicInteger busy = new AtomicInteger(subjects.size());
            for (Subject subject : subjects) {
                subject.history.make(client, acquire(subject.name, run.chance.between(1, 3)), () -> {
                    if (busy.decrementAndGet() == 0) {
                        next.run();
                    }
                });
            }
        });
    }

    @Override
    public void finish() {
        subjects.forEach(subject -> subject.history.finish(List.of(acquire(subject.name, 1))));
    }

    private Operation<Long> acquire(String subject, long permits) {
        return new Operation<>(
                "subjects.tryAcquire " + permits + " for " + subject,
                baton -> baton.limiter("subjects", limit)
                        .async()
                        .tryAcquire(subject, permits)
                        .thenApply(decision -> decision.allowed() + " " + decision.remaining()),
                used -> used + permits <= limit.amount()
                        ? new Effect<>(used + permits, "true " + (limit.amount() - used - permits))
                        : new Effect<>(used, "false " + (limit.amount() - used)));
    }
}
