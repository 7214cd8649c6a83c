package dev.baton.tck.queue;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Page;
import dev.baton.Registration;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.queue.WorkerStatus;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The rules for the list of a queue's workers. */
public final class LiveWorkerRules {
    @Rule(
            id = "WORKER-18",
            scenario = "O5",
            on = {STANDALONE, CLUSTER},
            text =
                    "Each client with workers on a queue is listed, with its process and concurrency, until the last of them is closed.")
    public void listed(Stage stage) {
        WorkQueue<String> queue = jobs(stage.client());
        assertThat(queue.workers(9).items()).isEmpty();
        Baton large = stage.client();
        Baton small = stage.client();
        Registration two = work(large, 2);
        work(large, 3);
        work(small, 1);
        stage.await("all are listed", () -> concurrencies(queue).equals(List.of(1L, 5L)));

        Page<WorkerStatus> first = queue.workers(1);
        Page<WorkerStatus> second = outcome(queue.async().workers(first.next().orElseThrow(), 1));
        assertThat(second.next()).isEmpty();
        assertThat(Stream.concat(first.items().stream(), second.items().stream()))
                .allSatisfy(worker -> {
                    assertThat(worker.process())
                            .isEqualTo(ProcessHandle.current().pid() + "@" + worker.host());
                    assertThat(worker.startedAt()).isBeforeOrEqualTo(worker.lastHeard());
                })
                .extracting(WorkerStatus::id)
                .hasSize(2)
                .doesNotHaveDuplicates();

        WorkQueue<String> other = QueueRules.queue(small, "other", ofMinutes(10));
        other.send("job");
        assertThat(other.poll().orElseThrow().worker())
                .contains(withConcurrency(queue, 1).id());

        two.close();
        small.close();
        stage.await("one worker is left", () -> concurrencies(queue).equals(List.of(3L)));
        large.close();
        stage.await("none is left", () -> concurrencies(queue).isEmpty());
    }

    @Rule(
            id = "WORKER-19",
            scenario = "O5",
            needs = MOVABLE_CLOCK,
            text =
                    "A worker that has fallen silent shows for how long, and is off the list after 30 seconds. An idle one stays on it.")
    public void silent(Stage stage) {
        WorkQueue<String> queue = jobs(stage.client());
        Link link = stage.link();
        work(link.client(), 1);
        work(stage.client(), 2);
        stage.await("both are listed", () -> concurrencies(queue).size() == 2);
        Instant started = withConcurrency(queue, 2).startedAt();

        link.cutOff();
        stage.pass(ofSeconds(15));
        assertThat(withConcurrency(queue, 1).silence()).isGreaterThanOrEqualTo(ofSeconds(15));
        stage.await(
                "the other is heard", () -> withConcurrency(queue, 2).silence().toSeconds() < 10);
        stage.pass(ofSeconds(16));
        assertThat(concurrencies(queue)).containsExactly(2L);
        assertThat(withConcurrency(queue, 2).startedAt()).isEqualTo(started);
    }

    private static WorkQueue<String> jobs(Baton client) {
        return QueueRules.queue(client, "jobs", ofMinutes(10));
    }

    private static Registration work(Baton client, int concurrency) {
        return jobs(client).work(WorkerOptions.defaults().withConcurrency(concurrency), delivery -> {});
    }

    private static List<Long> concurrencies(WorkQueue<String> queue) {
        return queue.workers(9).items().stream()
                .map(WorkerStatus::concurrency)
                .sorted()
                .toList();
    }

    private static WorkerStatus withConcurrency(WorkQueue<String> queue, int concurrency) {
        return queue.workers(9).items().stream()
                .filter(worker -> worker.concurrency() == concurrency)
                .findFirst()
                .orElseThrow();
    }
}
