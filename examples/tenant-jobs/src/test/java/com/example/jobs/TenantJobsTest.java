package com.example.jobs;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.Receiver.Request;
import dev.baton.Baton;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TenantJobsTest {
    private static final int OK = 200;
    private static final List<String> LARGE_TENANTS = List.of("acme", "globex", "initech");
    private static final List<String> EVENTS =
            IntStream.range(0, 20).mapToObj(i -> "event " + i).toList();

    @AutoClose
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    @AutoClose
    private final Baton baton = Baton.connect(REDIS.uri());

    @AutoClose
    private final Receiver receiver = new Receiver();

    /** By the User-Agent that each sends. */
    private final Map<String, Process> instances = new HashMap<>();

    TenantJobsTest() throws IOException {}

    @AfterEach
    void stop() {
        instances.values().forEach(Process::destroyForcibly);
    }

    @Test
    void tenantsAreServedFairlyAndInOrderThoughAnInstanceIsKilled() throws Exception {
        startInstance();
        startInstance();
        Webhooks webhooks = new Webhooks(baton);
        LARGE_TENANTS.forEach(tenant -> webhooks.submit(tenant, "may", EVENTS));
        webhooks.submit("small", "may", List.of("first", "second"));

        // Each instance has one request open, and they are answered in turn. So neither can run ahead of the other.
        Deque<Request> open = new ArrayDeque<>(List.of(receiver.next(), receiver.next()));
        while (receiver.bodiesOf("small").size() < 3) {
            open.remove().answer(OK);
            open.add(receiver.next());
        }
        assertThat(receiver.bodiesOf("small")).containsExactly("first", "second", "may: 2 of 2 delivered");
        assertThat(LARGE_TENANTS)
                .as("the small tenant came last, and has waited for no backlog")
                .allSatisfy(tenant -> assertThat(receiver.bodiesOf(tenant)).hasSizeBetween(2, 5));

        // A producer that is unsure whether it succeeded runs again.
        webhooks.submit("acme", "may", EVENTS);

        Request cutShort = open.remove();
        instances.get(cutShort.sender()).destroyForcibly().waitFor();
        open.remove().answer(OK);

        // The survivor does the rest. One event of each tenant meets trouble of another kind.
        Map<String, Integer> trouble = new HashMap<>(Map.of("acme", 503, "globex", 429, "initech", 400));
        for (int summaries = 0; summaries < LARGE_TENANTS.size(); ) {
            Request request = receiver.next();
            Integer status = request.body().equals("event 10") ? trouble.remove(request.tenant()) : null;
            request.answer(status == null ? OK : status);
            summaries += request.body().startsWith("may: ") ? 1 : 0;
        }

        for (String tenant : LARGE_TENANTS) {
            boolean wasRefused = tenant.equals("initech");
            List<String> expected = new ArrayList<>(EVENTS);
            if (!wasRefused) {
                repeat(expected, "event 10");
            }
            if (tenant.equals(cutShort.tenant())) {
                repeat(expected, cutShort.body());
            }
            expected.add("may: " + (wasRefused ? 19 : 20) + " of 20 delivered");
            assertThat(receiver.bodiesOf(tenant)).as(tenant).isEqualTo(expected);
        }
        WorkQueue<String> queue = baton.queue("webhooks", PayloadCodec.utf8());
        Eventually.expect("no second summary is left in the queue", () -> isDrained(queue.stats()));
        assertThat(queue.deadLetters(0, 10)).extracting(QueuedMessage::id).containsExactly("initech/may/10");
    }

    /** An event that is sent again comes before any later one. */
    private static void repeat(List<String> events, String event) {
        events.add(events.indexOf(event), event);
    }

    private static boolean isDrained(QueueStats stats) {
        return stats.ready() + stats.delayed() + stats.inFlight() == 0;
    }

    private void startInstance() throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "work",
                        receiver.url(),
                        "1")
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target", "instance-" + instances.size() + ".log")
                        .toFile());
        command.environment().put("BATON_URI", REDIS.uri());
        Process instance = command.start();
        instances.put("tenant-jobs/" + instance.pid(), instance);
    }
}
