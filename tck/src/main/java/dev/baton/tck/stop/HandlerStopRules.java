package dev.baton.tck.stop;

import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.Executors.callable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;

/** The rules for a queue's handler that must stop before another gets its message. */
public final class HandlerStopRules {
    private static final Duration LONG = ofMinutes(10);
    private static final WorkerOptions NO_GRACE = WorkerOptions.defaults().withGracePeriod(Duration.ZERO);

    /** Works until it is interrupted, and then tidies up and returns. */
    private record Endless(CompletableFuture<Boolean> started, Runnable tidy) implements MessageHandler<String> {
        Endless(Runnable tidy) {
            this(new CompletableFuture<>(), tidy);
        }

        @Override
        public void handle(Delivery<String> delivery) {
            started.complete(true);
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                tidy.run();
            }
        }
    }

    private static final class UnprintableException extends RuntimeException {
        private static final long serialVersionUID = 1;

        @Override
        public String getMessage() {
            throw new IllegalStateException("It has no message");
        }
    }

    @Rule(
            id = "STOP-6",
            text =
                    "A handler that closing interrupts keeps its message, its locks and a working client until it returns. Every caller of close waits for that.")
    public void interrupted(Stage stage) {
        Baton client = stage.client();
        Baton other = stage.client();
        WorkQueue<String> queue = queue(other, "jobs", LONG);
        queue.send("job");
        client.lock("held").acquire();
        Tidying tidying = new Tidying(stage, client);
        Endless handler = new Endless(tidying);
        queue(client, "jobs", LONG).work(NO_GRACE, handler);
        outcome(handler.started);

        Future<?> first = stage.background(callable(client::close));
        tidying.awaitBegun();
        Future<Boolean> second = stage.background(() -> {
            client.close();
            return other.lock("held").tryAcquire().isPresent();
        });
        tidying.holdsBack("close() returned", () -> first.isDone() || second.isDone());
        assertThat(queue.poll()).isEmpty();
        assertThat(other.lock("held").tryAcquire()).isEmpty();
        tidying.end();
        assertThat(outcome(second))
                .as("the lock is free after the second close()")
                .isTrue();
        assertThat(queue.poll().map(Delivery::attempt)).contains(1);
    }

    @Rule(
            id = "STOP-7",
            needs = MOVABLE_CLOCK,
            text =
                    "Handlers that do not return when interrupted hold up closing for five seconds in all, and their messages then go back.")
    public void stuck(Stage stage) {
        Baton client = stage.client();
        List<WorkQueue<String>> queues = List.of(queue(stage.client(), "a", LONG), queue(stage.client(), "b", LONG));
        List<Tidying> stuck = List.of(new Tidying(stage, client), new Tidying(stage, client));
        for (int i = 0; i < queues.size(); i++) {
            queues.get(i).send("job");
            Endless handler = new Endless(stuck.get(i));
            queue(client, queues.get(i).name(), LONG).work(NO_GRACE, handler);
            outcome(handler.started);
        }

        Future<?> closed = stage.background(callable(client::close));
        stuck.forEach(each -> each.holdsBack("close() returned", closed::isDone));
        stage.pass(ofSeconds(5));
        queues.forEach(queue ->
                assertThat(queue.poll(ofSeconds(2)).map(Delivery::attempt)).contains(1));
        outcome(closed);
    }

    @Rule(
            id = "STOP-8",
            text =
                    "Handlers may close their own worker or client, several at once. None waits for another that is closing, and their messages are acknowledged.")
    public void closedFromInside(Stage stage) {
        Baton client = stage.client();
        WorkQueue<String> queue = queue(stage.client(), "jobs", LONG);
        List<String> ids = List.of(queue.send("worker"), queue.send("worker"), queue.send("client"));
        CyclicBarrier allRunning = new CyclicBarrier(ids.size());
        CompletableFuture<Registration> worker = new CompletableFuture<>();
        Tidying afterClose = new Tidying(stage, client);
        worker.complete(queue(client, "jobs", LONG)
                .work(WorkerOptions.defaults().withConcurrency(ids.size()).withGracePeriod(LONG), delivery -> {
                    allRunning.await();
                    if (delivery.payload().equals("worker")) {
                        worker.join().close();
                    } else {
                        client.close();
                        afterClose.run();
                    }
                }));

        afterClose.awaitBegun();
        afterClose.end();
        outcome(stage.background(callable(client::close)));
        ids.forEach(id -> assertThat(queue.find(id)).isEmpty());
    }

    @Rule(
            id = "STOP-9",
            scenario = "J14",
            text =
                    "A handler whose message went to another consumer during an outage is interrupted once the server answers, and its worker goes on.")
    public void lostDelivery(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> queue = queue(stage.client(), "jobs", LONG);
        queue.send("lost");
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        Endless endless = new Endless(() -> interrupted.complete(true));
        queue(link.client(), "jobs", ofSeconds(1)).work(NO_GRACE, delivery -> {
            if (delivery.payload().equals("lost")) {
                endless.handle(delivery);
            }
        });
        outcome(endless.started);

        link.cutOff();
        Delivery<String> taken = queue.poll(ofSeconds(15)).orElseThrow();
        link.heal();
        outcome(interrupted);
        String next = queue.send("next");
        stage.await("the next is handled", () -> queue.find(next).isEmpty());
        assertThat(taken.ack()).isTrue();
    }

    @Rule(
            id = "STOP-10",
            needs = MOVABLE_CLOCK,
            text = "That interruption does not wait for the worker's next regular extension, however far off that is.")
    public void lostLongDelivery(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> queue = queue(stage.client(), "jobs", LONG);
        queue.send("lost");
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        Endless endless = new Endless(() -> interrupted.complete(true));
        queue(link.client(), "jobs", LONG).work(NO_GRACE, endless);
        outcome(endless.started);

        link.cutOff();
        stage.pass(LONG.plusMinutes(1));
        assertThat(queue.poll().map(Delivery::attempt)).contains(2);
        link.heal();
        outcome(interrupted);
    }

    @Rule(
            id = "STOP-11",
            scenario = "J1",
            text =
                    "A handler whose exception cannot be printed has failed like any other. Its worker goes on, and can be closed.")
    public void unprintableFailure(Stage stage) {
        WorkQueue<String> queue = stage.client()
                .queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withMaxAttempts(1));
        queue.send("first");
        queue.send("second");
        Registration worker = queue.work(WorkerOptions.defaults().withGracePeriod(LONG), delivery -> {
            throw new UnprintableException();
        });

        stage.await("both have failed", () -> queue.stats().dead() == 2);
        assertThat(queue.deadLetters(0, 9))
                .flatMap(letter -> letter.lastError().stream().toList())
                .containsOnly(UnprintableException.class.getName());
        outcome(stage.background(callable(worker::close)));
    }

    private static WorkQueue<String> queue(Baton client, String name, Duration visibility) {
        return client.queue(name, PayloadCodec.utf8(), QueueOptions.defaults().withVisibilityTimeout(visibility));
    }
}
