package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.calls;
import static dev.baton.tck.mutant.Mutant.script;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.lua.Script;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Mistakes in combining calls across objects. */
final class CombiningMutants {
    private static final int KEYS_OF_A_PART = 3;
    private static final long PART_FAILED = -2;

    static final List<Mutant> ALL = List.of(
            script(
                    "a combined release leaves no receipt",
                    "COMBINE-1",
                    "redis.call('SET', receipt_key, 'released', 'PXAT', keep_until)\n    return 1",
                    "return 1"),
            script(
                    "a part that fails is taken for a refusal",
                    "COMBINE-2",
                    "add_failed_part(reply, outcome)",
                    "for _, value in ipairs({3, 4, 0, 0}) do reply[#reply + 1] = value end"),
            calls(
                    "an error of a batch is given to all its parts",
                    "COMBINE-3",
                    () -> call -> runs(call, Script.LOCK_ACQUIRE_MANY)
                            ? call.send().exceptionallyCompose(failure -> failEveryPart(call, failure))
                            : call.proceed()),
            script(
                    "a batch of acquires starts with a removal",
                    "COMBINE-4",
                    "local last_term,",
                    "redis.call('DEL', KEYS[3])\nlocal last_term,"),
            calls("combined releases are overtaken", "COMBINE-5", CombiningMutants::overtakingReleases),
            script(
                    "a combined acquire goes to the front of the line",
                    "COMBINE-6",
                    "  may_have_line = true\n",
                    "  may_have_line = true\n  redis.call('ZADD', line_key, -now - first, ticket)\n"),
            script(
                    "a batch of acquires ignores the pause",
                    "COMBINE-8",
                    "local paused, keep_until, work = ",
                    "local paused, keep_until, work = false and "),
            calls(
                    "every connection is taken for a direct one",
                    "SPI-44",
                    () -> call -> call.is("isDirect") ? completedFuture(true) : call.proceed()),
            calls(
                    "every connection has the same number",
                    "SPI-43",
                    () -> call -> call.is("connectionNumber") ? OptionalLong.of(1) : call.proceed()));

    private CombiningMutants() {}

    /** A batch of releases waits until the next acquire has been answered, if one comes soon. */
    private static Invocation.Bug overtakingReleases() {
        Queue<CompletableFuture<Boolean>> gates = new ConcurrentLinkedQueue<>();
        Runnable openAll = () -> takeAll(gates).forEach(gate -> gate.complete(true));
        return call -> {
            if (runs(call, Script.LOCK_RELEASE_MANY)) {
                CompletableFuture<Boolean> gate = new CompletableFuture<>();
                gates.add(gate);
                delayedExecutor(300, MILLISECONDS).execute(openAll);
                return gate.thenCompose(open -> call.send());
            } else if (runs(call, Script.LOCK_ACQUIRE) || runs(call, Script.LOCK_ACQUIRE_MANY)) {
                List<CompletableFuture<Boolean>> overtaken = takeAll(gates);
                return call.send().whenComplete((reply, failure) -> overtaken.forEach(gate -> gate.complete(true)));
            }
            return call.proceed();
        };
    }

    private static <T> List<T> takeAll(Queue<T> queue) {
        return Stream.generate(queue::poll).takeWhile(Objects::nonNull).toList();
    }

    private static CompletableFuture<List<Object>> failEveryPart(Invocation call, Throwable failure) {
        if (!failure.toString().contains("NOPERM")) {
            return failedFuture(failure);
        }
        List<Object> reply = new ArrayList<>(List.of(0L, System.currentTimeMillis() * 1000));
        for (int part = 0; part < call.keys().size() / KEYS_OF_A_PART; part++) {
            Collections.addAll(reply, PART_FAILED, "NOPERM".getBytes(UTF_8));
        }
        return completedFuture(reply);
    }

    private static boolean runs(Invocation call, Script script) {
        return call.isScript() && Script.calledBy((String) call.args()[0]).equals(Optional.of(script));
    }
}
