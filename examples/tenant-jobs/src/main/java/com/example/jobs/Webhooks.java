package com.example.jobs;

import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.limit.Limit;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The one queue that holds every tenant's events. Each tenant is a group, so tenants take turns. */
final class Webhooks {
    private static final QueueOptions OPTIONS = QueueOptions.defaults()
            .withGroupConcurrency(1) // One event of a tenant at a time, and so in order.
            .withVisibilityTimeout(Duration.ofSeconds(5)); // How long a dead instance holds up its tenants.

    private static final Limit PER_TENANT = Limit.tokenBucket(50, Duration.ofSeconds(1));

    /** As long as a finished batch is remembered. */
    private static final Duration SAFE_TO_REPEAT_FOR = Duration.ofDays(1);

    private final Baton baton;
    private final WorkQueue<String> queue;

    Webhooks(Baton baton) {
        this.baton = baton;
        queue = baton.queue("webhooks", PayloadCodec.utf8(), OPTIONS);
    }

    /**
     * Queues a tenant's events, and a summary that follows the last. After a failure or a crash, call it again with the
     * same arguments: it adds only what is missing.
     *
     * @param upload names these events among the tenant's
     */
    void submit(String tenant, String upload, List<String> events) {
        if (tenant.contains("/")) {
            throw new IllegalArgumentException("A tenant's name must not have a slash: " + tenant);
        }
        MessageBatch<String> batch = queue.batch(tenant + "/" + upload);
        batch.open(Message.of(upload).withGroup(tenant));
        queue.offerAll(IntStream.range(0, events.size())
                .mapToObj(index -> Message.of(events.get(index))
                        .withGroup(tenant)
                        .withBatch(batch.name())
                        .withId(batch.name() + "/" + index)
                        .withUniqueFor(SAFE_TO_REPEAT_FOR))
                .toList());
        batch.seal();
    }

    /** Delivers events until the registration or the client is closed. Any number of instances may. */
    Registration work(int concurrency, MessageHandler<String> sender) {
        return queue.work(
                WorkerOptions.defaults()
                        .withConcurrency(concurrency)
                        .withTimeout(Duration.ofMinutes(1))
                        .withGroupPace(baton.limiter("webhooks", PER_TENANT)),
                sender);
    }
}
