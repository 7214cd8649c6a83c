package dev.baton.bench;

import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * One way of doing a workload's job.
 *
 * @param check is given how many operations were done in all, and throws if the result is wrong
 */
record Contender(String name, Contender.Job job, LongConsumer check) {
    static final String BATON = "Baton on ";

    /** One operation, on the thread of this number. It throws if it fails. */
    interface Job {
        void run(int thread) throws Exception;
    }

    /** For a job that checks each of its own results. */
    Contender(String name, Job job) {
        this(name, job, done -> {});
    }

    /** Returns Baton on each driver, and then the peers. */
    static List<Contender> field(Function<String, Contender> baton, Contender... peers) {
        return Stream.concat(Bed.DRIVERS.stream().map(baton), Stream.of(peers)).toList();
    }
}
