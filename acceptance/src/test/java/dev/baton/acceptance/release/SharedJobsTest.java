package dev.baton.acceptance.release;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.queue.Delivery;
import dev.baton.queue.DuplicatePolicy;
import dev.baton.queue.ListedState;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which of main's features for jobs leave a queue open to the first release, and which fence that out. */
class SharedJobsTest {
    @RegisterExtension
    static final TwoReleases RELEASES = new TwoReleases();

    @Test
    void stackTracesListsAndFiltersLeaveAQueueShared() {
        try (Baton main = connect()) {
            WorkQueue<String> queue = queue(main, "shared");
            RELEASES.old()
                    .run(baton -> List.of("old", "failing", "plain")
                            .forEach(id ->
                                    queue(baton, "shared").offer(Message.of(id).withId(id))));
            RELEASES.old().run(baton -> queue(baton, "shared").poll());
            queue.poll().orElseThrow().deadLetter(new IllegalStateException("not saved", new IOException("disk full")));
            Delivery<String> plain = queue.poll().orElseThrow();
            assertThat(plain.reportProgress(1, "unasked")).isFalse();
            assertThat(plain.ackWith("unasked")).isTrue();

            assertThat(queue.status("plain")).isEmpty();
            assertThat(queue.batch("none").status()).isEmpty();
            assertThat(queue.batch("none").seal()).isFalse();
            assertThat(queue.list(ListedState.IN_FLIGHT, 9).items())
                    .singleElement()
                    .returns("old", QueuedMessage::payload)
                    .returns(Optional.empty(), QueuedMessage::startedAt)
                    .matches(message -> message.worker().isPresent());
            String error = RELEASES.old()
                    .call(baton -> queue(baton, "shared")
                            .deadLetters(0, 9)
                            .get(0)
                            .lastError()
                            .orElseThrow());
            assertThat(error).startsWith("java.lang.IllegalStateException: not saved");

            assertThat(queue.redriveIf(dead -> dead.id().equals("failing"))).isOne();
            RELEASES.old()
                    .run(baton -> queue(baton, "shared").poll().orElseThrow().deadLetter("another cause"));
            assertThat(queue.find("failing").orElseThrow())
                    .returns(Optional.of("another cause"), QueuedMessage::lastError)
                    .returns(Optional.empty(), QueuedMessage::lastStackTrace);
        }
    }

    @Test
    void whatTheFirstReleaseWouldDamageFencesItOut() {
        Message<String> message = Message.of("new").withId("new").withDelay(ofMinutes(10));
        Map<String, Consumer<WorkQueue<String>>> uses = Map.of(
                "replace", queue -> queue.offer(message.withDuplicatePolicy(DuplicatePolicy.REPLACE)),
                "debounce", queue -> queue.offer(message.withDuplicatePolicy(DuplicatePolicy.DEBOUNCE)),
                "again", queue -> queue.offer(message.withDuplicatePolicy(DuplicatePolicy.RUN_AGAIN)),
                "unique", queue -> queue.offer(message.withUniqueFor(ofMinutes(1))),
                "result", queue -> queue.offer(message.withResultKeptFor(ofMinutes(1))),
                "batch", queue -> queue.batch("import").open(Message.of("follow-up")));
        try (Baton main = connect()) {
            uses.forEach((name, use) -> {
                RELEASES.old()
                        .run(baton -> queue(baton, name).offer(Message.of("old").withId("old")));
                use.accept(queue(main, name));

                int failures = RELEASES.old().call(baton -> countFailures(queue(baton, name)));
                assertThat(failures).as(name).isEqualTo(3);
                assertThat(queue(main, name).pollBatch(9, Duration.ZERO))
                        .singleElement()
                        .returns("old", Delivery::payload)
                        .returns(1, Delivery::attempt);
            });
        }
    }

    private static int countFailures(WorkQueue<String> queue) {
        int failures = 0;
        for (Runnable call : List.<Runnable>of(() -> queue.send("fenced"), queue::poll, () -> queue.cancel("old"))) {
            try {
                call.run();
            } catch (BatonException e) {
                failures++;
            }
        }
        return failures;
    }

    private static Baton connect() {
        return Baton.connect(RELEASES.redis().uri() + "?backend=jedis");
    }

    private static WorkQueue<String> queue(Baton baton, String name) {
        return baton.queue(name, PayloadCodec.utf8());
    }
}
