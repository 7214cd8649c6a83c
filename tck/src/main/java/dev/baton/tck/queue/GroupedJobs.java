package dev.baton.tck.queue;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the rules for groups and attempts share. A payload's first letter is its group. */
final class GroupedJobs {
    static final Duration LONG = ofMinutes(10);
    static final Duration PATIENCE = ofSeconds(10);
    static final QueueOptions USUAL = QueueOptions.defaults().withVisibilityTimeout(LONG.multipliedBy(100));
    static final QueueOptions ORDERED = USUAL.withGroupConcurrency(1);

    private GroupedJobs() {}

    static WorkQueue<String> open(Baton client, QueueOptions options) {
        return client.queue("jobs", PayloadCodec.utf8(), options);
    }

    /** Returns a message whose id is its payload. */
    static Message<String> job(String payload) {
        return Message.of(payload).withId(payload).withGroup(payload.substring(0, 1));
    }

    static void send(WorkQueue<String> queue, String... payloads) {
        queue.offerAll(Stream.of(payloads).map(GroupedJobs::job).toList());
    }

    /** Requires that this message is the next, and is due now. */
    static Delivery<String> take(WorkQueue<String> queue, String payload) {
        Optional<Delivery<String>> next = queue.poll();
        assertThat(next.map(Delivery::payload)).contains(payload);
        return next.orElseThrow();
    }

    /** Acknowledges one message after the other, for as long as one is due, and returns their payloads. */
    static List<String> drain(WorkQueue<String> queue) {
        List<String> payloads = new ArrayList<>();
        for (Optional<Delivery<String>> next = queue.poll(); next.isPresent(); next = queue.poll()) {
            assertThat(next.get().ack()).isTrue();
            payloads.add(next.get().payload());
        }
        return payloads;
    }
}
