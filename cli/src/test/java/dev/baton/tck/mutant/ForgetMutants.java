package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.calls;
import static dev.baton.tck.mutant.Mutant.script;

import java.util.ArrayList;
import java.util.List;

/** Ways to overlook that a server has forgotten, or could. */
final class ForgetMutants {
    static final List<Mutant> ALL = List.of(
            script(
                    "replicas are overlooked",
                    "FORGET-1 FORGET-2 FORGET-6 FORGET-7 FORGET-11 FORGET-12 FORGET-13",
                    " .. text(redis.pcall('INFO', 'replication'))",
                    ""),
            calls("one replica counts for all", "FORGET-8", () -> waitingForAtMost(1)),
            calls(
                    "replicas are not waited for",
                    "COMBINE-7 FORGET-9 FORGET-10 PARTITION-10 PARTITION-12",
                    () -> waitingForAtMost(0)),
            script(
                    "a lower version is no loss",
                    "FORGET-3 FORGET-4 FORGET-5 FORGET-14 FORGET-18 FORGET-19",
                    "version.lost, version.newly_lost = true, true",
                    ""),
            script(
                    "a forgotten lease cannot be claimed",
                    "FORGET-15 FORGET-16 FORGET-17",
                    "if not listed and not may_return then",
                    "if true then"),
            script(
                    "every process has the same run id",
                    "FORGET-20",
                    "marker, info, nodes, failure}",
                    "marker, (string.gsub(info, 'run_id', 'ran_id')), nodes, failure}"),
            script("eviction is overlooked", "FORGET-21 FORGET-22", " .. text(redis.pcall('INFO', 'memory'))", ""),
            script("a denial is passed over", "FORGET-23", "failure = answer.err or ''", ""),
            script(
                    "a revoked lease is renewed",
                    "FORGET-24 FORGET-25",
                    "revoked and (-1) or 0",
                    "revoked and now + term or 0"));

    private ForgetMutants() {}

    /** Waits for no more than so many replicas, and says that all have answered. */
    private static Invocation.Bug waitingForAtMost(int most) {
        return call -> {
            if (!call.is("evalAndWait")) {
                return call.proceed();
            }
            int wanted = (Integer) call.args()[3];
            return call.with(3, Math.min(wanted, most)).send().thenApply(reply -> {
                List<Object> flattered = new ArrayList<>(reply);
                flattered.set(reply.size() - 1, (long) wanted);
                return flattered;
            });
        };
    }
}
