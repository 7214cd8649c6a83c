package dev.baton.tck.queue;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.queue.GroupedJobs.LONG;
import static dev.baton.tck.queue.GroupedJobs.PATIENCE;
import static dev.baton.tck.queue.GroupedJobs.USUAL;
import static dev.baton.tck.queue.GroupedJobs.open;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.BatonListener;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules for a worker that has a backlog, whose acknowledgements claim its next messages. */
public final class DrainRules {
    private static final int BACKLOG = 20;

    @Rule(
            id = "QUEUE-25",
            on = {STANDALONE, CLUSTER},
            text =
                    "A worker with a backlog makes one call for each message. If that call's reply is dropped, no message is skipped or handled twice.")
    public void oneCallEach(Stage stage) {
        Multiset<String> calls = ConcurrentHashMultiset.create();
        Link link = stage.link();
        Baton client = link.client(builder -> builder.listener(new BatonListener() {
            @Override
            public void onCall(String operation, Duration time, @Nullable BatonException failure) {
                calls.add(operation);
            }
        }));
        WorkQueue<String> producer = open(stage.client(), USUAL);
        List<String> sent =
                IntStream.range(0, BACKLOG).mapToObj(Integer::toString).toList();
        producer.offerAll(sent.stream().map(Message::of).toList());

        List<String> handled = new CopyOnWriteArrayList<>();
        open(client, USUAL).work(WorkerOptions.defaults(), delivery -> {
            handled.add(delivery.payload());
            if (handled.size() == BACKLOG / 2) {
                link.dropReply(Aim.script("queue/claim"));
            }
        });
        stage.await("all are handled", () -> handled.size() >= BACKLOG);
        stage.await("all are acknowledged", () -> producer.stats().inFlight() == 0);
        assertThat(handled).isEqualTo(sent);
        assertThat(calls.count("queue/settle")).isZero();
    }

    @Rule(
            id = "QUEUE-26",
            text =
                    "A worker that is closed while such a call is on its way has acknowledged its message, and gives the next back unhandled.")
    public void closedMeanwhile(Stage stage) {
        WorkQueue<String> producer = open(stage.client(), USUAL);
        producer.offerAll(List.of(Message.of("first"), Message.of("second")));
        Link link = stage.link();
        CompletableFuture<Fault> held = new CompletableFuture<>();
        List<String> handled = new CopyOnWriteArrayList<>();
        Registration worker = open(link.client(builder -> builder.callTimeout(LONG)), USUAL)
                .work(WorkerOptions.defaults(), delivery -> {
                    if (handled.add(delivery.payload()) && !held.isDone()) {
                        held.complete(link.holdReply(Aim.script("queue/claim")));
                    }
                });
        outcome(held).awaitStruck();

        CompletableFuture<Long> inFlightOnceClosed = new CompletableFuture<>();
        Thread closing = new Thread(() -> {
            worker.close();
            inFlightOnceClosed.complete(producer.stats().inFlight());
        });
        closing.start();
        stage.await("closing waits for the call", () -> closing.getState() == Thread.State.WAITING);
        outcome(held).release();
        assertThat(outcome(inFlightOnceClosed)).isZero();
        assertThat(handled).containsExactly("first");
        assertThat(producer.poll(PATIENCE).orElseThrow())
                .returns("second", Delivery::payload)
                .returns(1, Delivery::attempt);
        assertThat(producer.stats().inFlight()).isOne();
    }

    @Rule(
            id = "QUEUE-27",
            text = "If such a call does not reach the server in time, the worker acknowledges without it, and goes on.")
    public void tooLate(Stage stage) {
        WorkQueue<String> producer = open(stage.client(), USUAL);
        Link link = stage.link();
        CompletableFuture<Fault> held = new CompletableFuture<>();
        Multiset<String> failed = ConcurrentHashMultiset.create();
        Baton client = link.client(builder -> builder.callTimeout(ofSeconds(1)).listener(new BatonListener() {
            @Override
            public void onCall(String operation, Duration time, @Nullable BatonException failure) {
                if (failure != null && held.isDone()) {
                    failed.add(operation);
                }
            }
        }));
        List<String> handled = new CopyOnWriteArrayList<>();
        producer.send("first");
        open(client, USUAL).work(WorkerOptions.defaults(), delivery -> {
            if (handled.add(delivery.payload()) && !held.isDone()) {
                held.complete(link.stall());
            }
        });
        stage.await("the call has timed out", () -> failed.contains("queue/claim"));
        link.heal();
        // With another message in the queue, the script would take its way for a backlog in some runs and not in
        // others.
        stage.await("the first is acknowledged", () -> producer.stats().inFlight() == 0);

        producer.send("second");
        stage.await(
                "both are acknowledged",
                () -> handled.size() >= 2 && producer.stats().inFlight() == 0);
        assertThat(handled).containsExactly("first", "second");
    }
}
