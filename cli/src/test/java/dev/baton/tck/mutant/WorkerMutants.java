package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Mistakes in what workers and schedules ask of the server. */
final class WorkerMutants {
    static final List<Mutant> ALL = List.of(
            script("an extension hides nothing", "WORKER-14", "queue.taken, 'GT',", "queue.taken, 'NX',"),
            script("a worker's permit needs memory", "WORKER-17", "redis.call('UNLINK', KEYS[#KEYS])", ""));

    private WorkerMutants() {}
}
