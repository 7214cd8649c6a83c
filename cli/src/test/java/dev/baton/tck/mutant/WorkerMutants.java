package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Mistakes in what workers and schedules ask of the server. */
final class WorkerMutants {
    static final List<Mutant> ALL = List.of(
            script("an extension hides nothing", "WORKER-14", "queue.taken, 'GT',", "queue.taken, 'NX',"),
            script("a worker's permit needs memory", "WORKER-17", "redis.call('UNLINK', KEYS[#KEYS])", ""),
            script(
                    "a page of a directory repeats its cursor",
                    "WORKER-18 SCHEDULE-7",
                    "directory.names, '(' .. cursor",
                    "directory.names, '[' .. cursor"),
            script(
                    "a silent worker stays listed",
                    "WORKER-19",
                    "workers.millis + lifetime",
                    "workers.millis + 10 * lifetime"),
            script(
                    "every instance sends its tick",
                    "WORKER-5",
                    "if sends and add_message(",
                    "if sends and add_message(queue, additions, heading, body, math.huge) and add_message("),
            script("an old schedule's tick is sent", "WORKER-6", "has_come and owed ~= 0, ARGV", "seen ~= 0, ARGV"),
            script(
                    "an old instance that restarts brings its schedule back",
                    "SCHEDULE-1",
                    "not replaces and declared_rank(declarers, fingerprint)",
                    "false"),
            script(
                    "a superseded schedule does not wait for the other to stop",
                    "SCHEDULE-2",
                    "not (is_attended or is_back_from_outage)",
                    "known_rank ~= 0"),
            script(
                    "a replacement joins the schedule's old instances",
                    "SCHEDULE-3",
                    "not replaces and declared_rank(",
                    "declared_rank("),
            script(
                    "a removal stops no instance",
                    "SCHEDULE-4",
                    "elseif rank <= entry.removed then",
                    "elseif false then"),
            script("a dead run keeps its id", "SCHEDULE-5", "if dead_run then", "if false then"),
            script(
                    "a schedule counts as attended all along",
                    "SCHEDULE-6",
                    "is_attended and entry.attended or millis",
                    "0"));

    private WorkerMutants() {}
}
