package dev.baton.tck.queue;

import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.BatonListener;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PermanentFailureException;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.RetryAfterException;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rules for handlers and codecs that fail or hang. */
public final class HandlerFailureRules {
    private static final Duration LONG = ofMinutes(10);
    private static final QueueOptions ONE_ATTEMPT =
            QueueOptions.defaults().withVisibilityTimeout(LONG).withMaxAttempts(1);
    private static final WorkerOptions NO_GRACE = WorkerOptions.defaults().withGracePeriod(Duration.ZERO);
    private static final String GOOD = "good";

    /** What handlers and codecs throw, by the payload that makes them. */
    private static final Map<String, Supplier<Throwable>> FAILURES = Map.of(
            "out of memory", () -> quiet(new OutOfMemoryError()),
            "stack overflow", () -> quiet(new StackOverflowError()),
            "checked", () -> quiet(new IOException("half a pair: \uD800")),
            "neither exception nor error", () -> quiet(new Throwable()),
            "interrupted", () -> quiet(new InterruptedException()),
            "hostile", HostileException::new,
            "own cause", HandlerFailureRules::circular);

    /** Every method that can be overridden throws. */
    private static final class HostileException extends RuntimeException {
        private static final long serialVersionUID = 1;

        @Override
        public String getMessage() {
            throw new HostileException();
        }

        @Override
        public synchronized Throwable getCause() {
            throw new AssertionError();
        }

        @Override
        public StackTraceElement[] getStackTrace() {
            throw HandlerFailureRules.<RuntimeException>unchecked(new IOException());
        }
    }

    @Rule(
            id = "WORKER-8",
            scenario = "J3",
            needs = MOVABLE_CLOCK,
            text =
                    "A handler that outlasts the worker's timeout is interrupted, and has failed its attempt even if it then returns. The failure shows where it was.")
    public void timeout(Stage stage) {
        WorkQueue<String> queue = stage.client().queue("jobs", PayloadCodec.utf8(), ONE_ATTEMPT);
        String slow = queue.send("slow");
        String good = queue.send(GOOD);
        CompletableFuture<Thread> started = new CompletableFuture<>();
        List<Boolean> timedOut = new CopyOnWriteArrayList<>();
        queue.work(NO_GRACE.withTimeout(ofMinutes(2)), delivery -> {
            if (!delivery.payload().equals(GOOD)) {
                timedOut.add(delivery.hasTimedOut());
                started.complete(Thread.currentThread());
                swallowInterrupt();
                timedOut.add(delivery.hasTimedOut());
            }
        });
        Thread handler = outcome(started);
        stage.await("the handler waits", () -> handler.getState() == Thread.State.WAITING);
        stage.pass(ofMinutes(1));
        assertThat(queue.find(slow).map(QueuedMessage::state)).contains(QueuedMessage.State.IN_FLIGHT);

        stage.pass(ofMinutes(1));
        stage.await(
                "the next is handled",
                () -> queue.find(good).isEmpty() && queue.stats().dead() == 1);
        QueuedMessage<String> letter = queue.find(slow).orElseThrow();
        assertThat(letter.lastError().orElseThrow()).contains("timeout of 2m");
        assertThat(letter.lastStackTrace().orElseThrow()).contains("swallowInterrupt");
        stage.await("the handler has returned", () -> timedOut.size() == 2);
        assertThat(timedOut).containsExactly(false, true);
    }

    @Rule(
            id = "WORKER-9",
            scenario = "J3",
            text =
                    "A handler or codec that ignores the timeout's interrupt keeps neither its message nor its place in the worker, and can settle nothing afterwards.")
    public void ignoredTimeout(Stage stage) {
        CountDownLatch released = new CountDownLatch(1);
        stage.<AutoCloseable>closing(released::countDown);
        PayloadCodec<String> codec = PayloadCodec.of(text -> text.getBytes(UTF_8), bytes -> {
            String text = new String(bytes, UTF_8);
            if (text.equals("codec")) {
                Uninterruptibles.awaitUninterruptibly(released);
            }
            return text;
        });
        WorkQueue<String> queue = stage.client().queue("jobs", codec, ONE_ATTEMPT);
        queue.offerAll(List.of(Message.of("handler"), Message.of("codec")));
        CompletableFuture<Boolean> lateAck = new CompletableFuture<>();
        queue.work(NO_GRACE.withTimeout(ofMillis(100)), delivery -> {
            if (delivery.payload().equals("handler")) {
                Uninterruptibles.awaitUninterruptibly(released);
                lateAck.complete(delivery.ack());
            }
        });

        stage.await("both have failed, one after the other", () -> queue.stats().dead() == 2);
        released.countDown();
        assertThat(outcome(lateAck)).isFalse();
        assertThat(queue.deadLetters(0, 9))
                .hasSize(2)
                .allSatisfy(
                        letter -> assertThat(letter.lastError().orElseThrow()).contains("timeout"));
    }

    @Rule(
            id = "WORKER-10",
            needs = MOVABLE_CLOCK,
            text =
                    "With a timeout, a message that the worker's executor does not start on goes back with no attempt counted.")
    public void busyExecutor(Stage stage) {
        WorkQueue<String> queue = stage.client().queue("jobs", PayloadCodec.utf8(), ONE_ATTEMPT);
        queue.send("job");
        CompletableFuture<Runnable> neverRun = new CompletableFuture<>();
        queue.work(NO_GRACE.withTimeout(ofMinutes(1)).withExecutor(neverRun::complete), delivery -> {});
        outcome(neverRun);
        stage.pass(ofMinutes(1));
        assertThat(queue.poll(ofSeconds(5)).map(Delivery::attempt)).contains(1);
    }

    @Rule(
            id = "WORKER-11",
            text =
                    "A handler's exception, or the outermost of its causes that says so, can make a failure final or say when to try again.")
    public void exceptionsThatDecide(Stage stage) {
        WorkQueue<String> queue = stage.client().queue("jobs", PayloadCodec.utf8(), ONE_ATTEMPT.withMaxAttempts(5));
        Map<String, RuntimeException> thrown = Map.of(
                "final", new PermanentFailureException("no such customer"),
                "wrapped", new CompletionException(new PermanentFailureException("no such order")),
                "later",
                        new IllegalStateException(
                                new RetryAfterException(ofHours(3), "busy", new PermanentFailureException("inner"))));
        thrown.keySet().forEach(id -> queue.offer(Message.of(id).withId(id)));
        queue.work(NO_GRACE, delivery -> {
            throw Objects.requireNonNull(thrown.get(delivery.payload()));
        });

        stage.await(
                "each has failed",
                () -> queue.stats().dead() == 2 && queue.stats().delayed() == 1);
        assertThat(queue.deadLetters(0, 9))
                .allSatisfy(
                        letter -> assertThat(letter.lastError().orElseThrow()).contains("no such"))
                .extracting(QueuedMessage::attempt)
                .containsOnly(1);
        QueuedMessage<String> later = queue.find("later").orElseThrow();
        assertThat(later.attempt()).isOne();
        assertThat(Duration.between(later.sentAt(), later.dueAt())).isBetween(ofHours(3), ofHours(4));
    }

    @Rule(
            id = "WORKER-12",
            scenario = "J1",
            text =
                    "Whatever a handler, a codec or a listener throws, and if it leaves its thread interrupted, the worker goes on and no other message is harmed.")
    public void anyFailure(Stage stage) {
        Baton client = stage.client(builder -> builder.listener(new BatonListener() {
            @Override
            public void onDelivery(String queue, Duration lag) {
                throw quiet(new AssertionError("a listener's"));
            }
        }));
        WorkQueue<String> queue = client.queue("jobs", failingCodec(), ONE_ATTEMPT);
        List<String> bad = new ArrayList<>(List.of("codec null"));
        FAILURES.keySet().stream().sorted().forEach(kind -> bad.addAll(List.of("codec " + kind, kind)));
        bad.forEach(payload -> queue.offerAll(List.of(Message.of(payload), Message.of(GOOD))));

        AtomicInteger unharmed = new AtomicInteger();
        // One thread runs the jobs of a round one after the other, so each meets what the last has left.
        queue.work(NO_GRACE.withConcurrency(4).withExecutor(Runnable::run), delivery -> {
            boolean metInterrupt = Thread.currentThread().isInterrupted();
            Thread.currentThread().interrupt();
            throwIfNamed(delivery.payload());
            unharmed.addAndGet(metInterrupt ? 0 : 1);
        });

        stage.await(
                "all are settled",
                () -> queue.stats().ready() == 0 && queue.stats().dead() == bad.size());
        stage.await("the good ones are handled", () -> unharmed.get() == bad.size());
        assertThat(client.queue("jobs", PayloadCodec.utf8()).deadLetters(0, 99))
                .allSatisfy(
                        letter -> assertThat(letter.lastError().orElseThrow().startsWith("It cannot be decoded"))
                                .isEqualTo(letter.payload().startsWith("codec ")))
                .extracting(QueuedMessage::payload)
                .containsExactlyInAnyOrderElementsOf(bad);
    }

    @Rule(
            id = "WORKER-13",
            text =
                    "Whatever a codec throws on one message of a poll, that becomes a dead letter and the others are delivered.")
    public void codecFailureInPoll(Stage stage) {
        WorkQueue<String> queue = stage.client().queue("jobs", failingCodec(), ONE_ATTEMPT);
        FAILURES.keySet().forEach(kind -> queue.offerAll(List.of(Message.of("codec " + kind), Message.of(GOOD))));

        assertThat(queue.pollBatch(99, Duration.ZERO))
                .extracting(Delivery::payload)
                .hasSize(FAILURES.size())
                .containsOnly(GOOD);
        stage.await("the others are dead letters", () -> queue.stats().dead() == FAILURES.size());
        assertThat(queue.deadLetters(0, 99))
                .allSatisfy(
                        letter -> assertThat(letter.lastError().orElseThrow()).startsWith("It cannot be decoded"));
    }

    @Rule(
            id = "WORKER-14",
            scenario = "J12",
            needs = MOVABLE_CLOCK,
            text =
                    "A worker goes on extending a message whose handler runs on after its own settlement has failed, even if an extension fell due meanwhile.")
    public void extendsAfterFailedSettlement(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> producer = QueueRules.queue(stage.client(), "jobs", ofMinutes(3));
        String id = producer.send("job");
        CompletableFuture<Delivery<String>> running = new CompletableFuture<>();
        List<Long> extensions = new CopyOnWriteArrayList<>();
        Baton consumer =
                link.client(builder -> builder.callTimeout(ofSeconds(1)).listener(new BatonListener() {
                    @Override
                    public void onCall(String operation, Duration time, @Nullable BatonException failure) {
                        if (operation.equals("queue/extend") && failure == null) {
                            extensions.add(stage.nanoTime());
                        }
                    }
                }));
        QueueRules.queue(consumer, "jobs", ofMinutes(3)).work(NO_GRACE, delivery -> {
            running.complete(delivery);
            swallowInterrupt();
        });

        Delivery<String> delivery = outcome(running);
        link.cutOff();
        CompletableFuture<Boolean> settlement = delivery.async().deadLetter("no good");
        stage.pass(ofSeconds(61));
        stage.await("the settlement fails", settlement::isCompletedExceptionally);
        link.heal();
        stage.pass(ofSeconds(61));
        stage.await("an extension arrives", () -> !extensions.isEmpty());
        stage.pass(ofSeconds(90));
        assertThat(producer.find(id).map(QueuedMessage::state)).contains(QueuedMessage.State.IN_FLIGHT);
    }

    private static void swallowInterrupt() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            // The handler returns as if it had done its work.
        }
    }

    /** Fails on a payload that is "codec " and then "null", or the name of a failure. */
    @SuppressWarnings("NullAway")
    private static PayloadCodec<String> failingCodec() {
        return PayloadCodec.of(text -> text.getBytes(UTF_8), bytes -> {
            String text = new String(bytes, UTF_8);
            if (text.startsWith("codec ")) {
                throwIfNamed(text.substring("codec ".length()));
                return null;
            }
            return text;
        });
    }

    private static void throwIfNamed(String name) {
        Supplier<Throwable> failure = FAILURES.get(name);
        if (failure != null) {
            throw HandlerFailureRules.<RuntimeException>unchecked(failure.get());
        }
    }

    /** Throws a checked exception that is not declared, as Kotlin code may. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <E extends Throwable> E unchecked(Throwable failure) throws E {
        throw (E) failure;
    }

    private static Throwable circular() {
        Exception outer = quiet(new Exception("outer"));
        return outer.initCause(quiet(new Exception("inner", outer)));
    }

    /** Keeps an expected failure's stack out of the log. */
    private static <E extends Throwable> E quiet(E failure) {
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }
}
