package dev.baton.acceptance.combining;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.lua.Script;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the scripts for several objects do in cases that a client cannot bring about at will. */
class CombinedScriptsTest {
    // As in include/parts.lua and lock/include/status.lua.
    private static final long OK = 0;
    private static final long NOT_PROVEN = 4;
    private static final long SEALED = 5;
    private static final long PART_NOT_RUN = -1;
    private static final long GRANTED = 1;

    private static final String PROOF = "baton:v1:proof:{client}";
    private static final long MINUTE = 60_000_000;

    // How much sooner than the batch's deadline, which is a minute away, a part's is.
    private static final String IN_TIME = "0";
    private static final String LATE = Long.toString(MINUTE + 1);

    @AutoClose
    private static final Deployment DEPLOYMENT = Deployment.start(STANDALONE);

    private static final Server SERVER = DEPLOYMENT.primary("");

    @BeforeEach
    void leaveOnlyTheProof() {
        SERVER.command("FLUSHALL");
        SERVER.command("SET", PROOF, "text");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*_MANY")
    void aBatchDoesNothingWhereItsProofIsNot(Script script) {
        SERVER.command("SET", PROOF, "another server's text");
        List<String> keys = new ArrayList<>(keysOf("a", "b"));
        if (!script.operation().startsWith("lock/")) {
            keys.add(PROOF + ":receipt:1");
        }
        assertThat(run(script, keys)).hasSize(2).first().isEqualTo(NOT_PROVEN);
        assertThat(SERVER.command("DBSIZE")).isEqualTo(1L);
    }

    @Test
    void anAcquirePastItsOwnDeadlineIsLeftOutAndTheNextIsGranted() {
        List<Object> reply = acquire(LATE, IN_TIME);
        assertThat(reply.subList(2, 5)).containsExactly(PART_NOT_RUN, 3L, GRANTED);
        assertThat(SERVER.command("KEYS", "*{a}*")).isEqualTo(List.of());
    }

    @Test
    void aRenewalPastItsOwnDeadlineIsLeftOut() {
        acquire(IN_TIME, IN_TIME);
        Object before = SERVER.command("HGET", lock("a"), "c.a");
        String term = Long.toString(10 * MINUTE);
        List<Object> reply = run(
                Script.LOCK_RENEW_MANY,
                List.of(lock("a"), lock("b"), PROOF),
                List.of(LATE, "3", "c.a", term, "0"),
                List.of(IN_TIME, "3", "c.b", term, "0"));
        assertThat(reply.subList(2, 5)).containsExactly(PART_NOT_RUN, 1L, (Long) reply.get(1) + 10 * MINUTE);
        assertThat(SERVER.command("HGET", lock("a"), "c.a")).isEqualTo(before);
    }

    @Test
    void aLateReleaseRunsButHandsTheLockToNobody() {
        acquire(IN_TIME, IN_TIME);
        SERVER.command("ZADD", lock("a") + ":line", "1", ticket("waiter"));
        SERVER.command("ZADD", lock("b") + ":line", "1", ticket("waiter"));
        assertThat(release(LATE, IN_TIME).subList(2, 6)).containsExactly(1L, 1L, 1L, 1L);
        assertThat(SERVER.command("HKEYS", lock("a"))).isEqualTo(List.of("#"));
        assertThat(SERVER.command("HEXISTS", lock("b"), "c.waiter")).isEqualTo(1L);
    }

    @Test
    void aBatchThatHasServedACrowdLeavesItsOtherPartsOut() {
        acquire(IN_TIME, IN_TIME);
        for (int reader = 0; reader < 150; reader++) {
            SERVER.command("ZADD", lock("a") + ":line", "" + reader, "c.r" + reader + " 1 1000 label");
        }
        assertThat(release(IN_TIME, IN_TIME).subList(2, 5)).containsExactly(1L, 1L, PART_NOT_RUN);
        assertThat(SERVER.command("HEXISTS", lock("b"), "c.b")).isEqualTo(1L);
    }

    @Test
    void onlyTheServerThatHasTheProofSealsABatch() {
        List<String> keys = List.of(PROOF, PROOF + ":receipt:1");
        SERVER.command("DEL", PROOF);
        assertThat(run(Script.KEYSPACE_SEAL, keys)).first().isEqualTo(NOT_PROVEN);
        assertThat(SERVER.command("DBSIZE")).isEqualTo(0L);

        SERVER.command("SET", PROOF, "text");
        assertThat(run(Script.KEYSPACE_SEAL, keys)).first().isEqualTo(SEALED);
        assertThat((Long) SERVER.command("PTTL", keys.get(1))).isPositive();
    }

    private static List<Object> acquire(String soonerOfA, String soonerOfB) {
        String term = Long.toString(MINUTE);
        List<Object> reply = run(
                Script.LOCK_ACQUIRE_MANY,
                keysOf("a", "b"),
                List.of(soonerOfA, "3", ticket("a"), term, "0"),
                List.of(soonerOfB, "3", ticket("b"), term, "0"));
        assertThat(reply).first().isEqualTo(OK);
        return reply;
    }

    private static List<Object> release(String soonerOfA, String soonerOfB) {
        return run(
                Script.LOCK_RELEASE_MANY,
                keysOf("a", "b"),
                List.of(soonerOfA, "3", ticket("a"), "0", "0"),
                List.of(soonerOfB, "3", ticket("b"), "0", "0"));
    }

    private static List<String> keysOf(String... locks) {
        Stream<String> ofParts = Stream.of(locks)
                .flatMap(name -> Stream.of(lock(name), lock(name) + ":line", lock(name) + ":receipt:c." + name));
        return Stream.concat(ofParts, Stream.of(PROOF)).toList();
    }

    private static String lock(String name) {
        return "baton:v1:lock:{" + name + "}";
    }

    private static String ticket(String number) {
        return "c." + number + " 1 1 label";
    }

    @SafeVarargs
    private static List<Object> run(Script script, List<String> keys, List<String>... parts) {
        long now = System.currentTimeMillis() * 1000;
        List<String> words = new ArrayList<>(keys);
        if (script.takesAbsentKey()) {
            words.add("absent");
        }
        words.addAll(0, List.of("EVAL", script.source(), "" + words.size()));
        Collections.addAll(words, "" + now, "" + (now + MINUTE), "" + (now + 2 * MINUTE) / 1000, "text");
        for (List<String> part : parts) {
            words.addAll(part);
        }
        return List.copyOf((List<?>) SERVER.command(words.toArray(String[]::new)));
    }
}
