package dev.baton.bench;

import java.util.function.LongConsumer;

/**
 * One way of doing a workload's job.
 *
 * @param operations how many operations one run of the job does
 * @param check is given how many operations were done in all, and throws if the result is wrong
 */
record Contender(String name, Contender.Job job, int operations, LongConsumer check) {
    static final String BATON = "Baton on ";
    static final String FIRST_RELEASE = "first release on ";
    static final String OPTED_OUT = "opted out on ";
    static final String ASYNCHRONOUS = "asynchronous on ";

    /** One operation, or a few at once, on the thread of this number. It throws if it fails. */
    interface Job {
        void run(int thread) throws Exception;
    }

    Contender(String name, Job job, LongConsumer check) {
        this(name, job, 1, check);
    }

    /** For a job that checks each of its own results. */
    Contender(String name, Job job) {
        this(name, job, done -> {});
    }

    Contender named(String other) {
        return new Contender(other, job, operations, check);
    }
}
