package dev.baton.tck.queue;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.tck.queue.QueueRules.queue;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.BatonListener;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.queue.Message;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules for workers that a limiter paces. */
public final class PaceRules {
    private static final Duration LONG = ofMinutes(60);
    private static final int WORKERS = 4;

    @Rule(
            id = "WORKER-15",
            scenario = "J15",
            needs = MOVABLE_CLOCK,
            text = "Workers that share a pace take messages in the queue's order, as one worker would.")
    public void order(Stage stage) {
        WorkQueue<String> producer = queue(stage.client(), "jobs", LONG);
        List<String> sent = IntStream.range(0, 20).mapToObj(Integer::toString).toList();
        for (String payload : sent) {
            producer.send(payload);
            stage.pass(Duration.ofMillis(1));
        }
        List<String> handled = new CopyOnWriteArrayList<>();
        startWorkers(stage, fixedWindow(1, ofMinutes(1)), delivery -> handled.add(delivery.payload()));

        for (int i = 1; i <= sent.size(); i++) {
            int count = i;
            stage.await("a permit is used", () -> handled.size() >= count);
            assertThat(handled).isEqualTo(sent.subList(0, count));
            stage.pass(ofMinutes(1));
        }
    }

    @Rule(id = "WORKER-16", text = "Only a message costs a permit, however many paced workers wait for it.")
    public void onlyMessagesCost(Stage stage) {
        Limit limit = fixedWindow(100, LONG);
        AtomicInteger handled = new AtomicInteger();
        startWorkers(stage, limit, delivery -> handled.incrementAndGet());
        Baton observer = stage.client();
        // Every worker wakes when these fall due.
        queue(observer, "jobs", LONG)
                .offerAll(Collections.nCopies(6, Message.of("job").withDelay(Duration.ofMillis(200))));

        stage.await("all are handled", () -> handled.get() == 6);
        RateLimiter limiter = observer.limiter("pace", limit);
        assertThat(limiter.peek("jobs").remaining()).isLessThanOrEqualTo(94);
        stage.await("six permits are used", () -> limiter.peek("jobs").remaining() == 94);
    }

    @Rule(
            id = "WORKER-17",
            scenario = "J10",
            needs = OWN_SERVER,
            text = "When memory is full, a paced worker drains its queue, and keeps to its pace.")
    public void memoryFull(Stage stage) {
        AtomicBoolean refused = new AtomicBoolean();
        Baton client = stage.client(builder -> builder.listener(new BatonListener() {
            @Override
            public void onCall(String operation, Duration time, @Nullable BatonException failure) {
                if (failure != null && operation.equals("limit/request_when_full")) {
                    refused.set(true);
                }
            }
        }));
        WorkQueue<String> queue = queue(client, "jobs", LONG);
        queue.offerAll(Collections.nCopies(8, Message.of("job")));
        stage.server().fillMemory();
        stage.<AutoCloseable>closing(stage.server()::freeMemory);

        RateLimiter pace = client.limiter("pace", fixedWindow(5, LONG));
        AtomicInteger handled = new AtomicInteger();
        queue.work(WorkerOptions.defaults().withConcurrency(2).withPace(pace), delivery -> handled.incrementAndGet());
        stage.await(
                "five are handled",
                () -> refused.get() || (handled.get() >= 5 && queue.stats().inFlight() == 0));
        assertThat(handled).hasValue(5);
        assertThat(pace.peek("jobs").allowed()).isFalse();
        assertThat(queue.stats().ready()).isEqualTo(3);
    }

    private static void startWorkers(Stage stage, Limit limit, MessageHandler<String> handler) {
        for (int i = 0; i < WORKERS; i++) {
            Baton client = stage.client();
            RateLimiter own = client.limiter("pace", limit);
            // Half of them have a limiter that the application has wrapped.
            RateLimiter pace = i % 2 == 0
                    ? own
                    : Reflection.newProxy(RateLimiter.class, (proxy, method, args) -> method.invoke(own, args));
            queue(client, "jobs", LONG)
                    .work(WorkerOptions.defaults().withConcurrency(4).withPace(pace), handler);
        }
    }
}
