package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.lock.DistributedLock;
import dev.baton.lua.Script;
import dev.baton.tck.server.Acl;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** On a Cluster, a call that has just been preceded by a check of the process verifies only the node's id. */
class NodeCheckTest {
    // As in include/envelope.lua.
    private static final long OK = 0;
    private static final long UNEXPECTED_SERVER = 3;

    private static final long MINUTE = 60_000_000;
    private static final String LOCK = "baton:v1:lock:{a}";

    @AutoClose
    private static final Deployment DEPLOYMENT = Deployment.start(CLUSTER);

    private static final Server OWNER = DEPLOYMENT.primary(LOCK);
    private static final String URI = DEPLOYMENT.uri() + "?backend=jedis";

    @Test
    void theNodeThatWasJustCheckedIsNotCheckedAgain() {
        assertThat(acquireExpectingAnotherProcess(idOf(OWNER), MINUTE)).isEqualTo(OK);
    }

    @Test
    void aNodeThatHasTakenTheSlotOverIsChecked() {
        Server other = DEPLOYMENT.dataNodes().stream()
                .filter(node -> !node.equals(OWNER))
                .findFirst()
                .orElseThrow();
        assertThat(acquireExpectingAnotherProcess(idOf(other), MINUTE)).isEqualTo(UNEXPECTED_SERVER);
    }

    @Test
    void theSameNodeIsCheckedOnceItMayHaveRestarted() {
        assertThat(acquireExpectingAnotherProcess(idOf(OWNER), 0)).isEqualTo(UNEXPECTED_SERVER);
    }

    @Test
    void aBusyClientNamesTheNode() {
        try (Baton baton = Baton.connect(URI)) {
            DistributedLock lock = baton.lock("busy");
            Server owner = DEPLOYMENT.primary("{busy}");
            Eventually.expect("most acquires ask for the id and not for INFO", () -> {
                owner.command("CONFIG", "RESETSTAT");
                for (int i = 0; i < 50; i++) {
                    assertThat(lock.acquire().release()).isTrue();
                }
                return callsOf("cluster(?:\\|myid)?", owner) > callsOf("info", owner);
            });
        }
    }

    @Test
    void aUserWhoMayNotAskForTheIdIsServed() {
        String user = "ACL SETUSER older on >secret ~baton:* " + Acl.COMMANDS.replace(" +cluster|myid", "");
        DEPLOYMENT.dataNodes().forEach(node -> node.command(user.split(" ", -1)));
        try (Baton baton = Baton.connect(URI.replace("://", "://older:secret@"))) {
            DistributedLock lock = baton.lock("older");
            for (int i = 0; i < 20; i++) {
                assertThat(lock.acquire().release()).isTrue();
            }
        }
    }

    private static long callsOf(String command, Server node) {
        Matcher calls =
                Pattern.compile("cmdstat_" + command + ":calls=(\\d+)").matcher(node.text("INFO", "commandstats"));
        return calls.find() ? Long.parseLong(calls.group(1)) : 0;
    }

    private static String idOf(Server node) {
        return node.text("CLUSTER", "MYID");
    }

    /** Returns the status of a call that says that this node was checked, and need not be for so many microseconds. */
    private static Object acquireExpectingAnotherProcess(String node, long checkedFor) {
        long now = System.currentTimeMillis() * 1000;
        List<?> reply = (List<?>) OWNER.command(
                "EVAL",
                Script.LOCK_ACQUIRE.source(),
                "4",
                LOCK,
                LOCK + ":line",
                LOCK + ":receipt:c.1",
                LOCK + ":absent",
                now + "/" + (now + checkedFor) + "@" + node + " server run_id:another",
                Long.toString(now + MINUTE),
                Long.toString((now + MINUTE) / 1000),
                "c.1 1 1 label",
                Long.toString(MINUTE),
                "0");
        return reply.get(0);
    }
}
