package dev.baton.cli.demo;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import java.util.List;
import java.util.stream.Stream;

/** Queues whose jobs are slow, stuck, scheduled or shared among tenants, and one whose only worker is killed at times. */
record Jobs(Baton baton, Instances instances, Chores chores) {
    private static final String STUCK_EXPORT = "export-all-orders";
    private static final int PROGRESS_STEP = 20;
    private static final int ALL_DONE = 100;

    void start() {
        deliverWebhooks();
        runExports();
        scheduleReports();
        makeThumbnails();
    }

    /** One tenant sends bursts, and the others do not wait behind it. */
    private void deliverWebhooks() {
        WorkQueue<String> webhooks =
                chores.queue(baton, "webhooks", QueueOptions.defaults().withGroupConcurrency(2));
        chores.repeat(
                ofSeconds(1),
                () -> webhooks.offerAll(Stream.generate(() -> webhook(Chance.oneOf(Chance.TENANTS)))
                        .limit(Chance.wave(5, ofMinutes(2)))
                        .toList()));
        chores.repeat(
                ofSeconds(45),
                () -> webhooks.offerAll(
                        Stream.generate(() -> webhook("acme")).limit(60).toList()));
        chores.work(webhooks, 6, delivery -> {
            Chance.workFor(ofMillis(700));
            if (Chance.percent(2)) {
                // The tenant has answered "429 Too Many Requests".
                delivery.deferGroup(ofSeconds(10));
            }
        });
    }

    private static Message<String> webhook(String tenant) {
        String event = Chance.oneOf(List.of("order.paid", "order.shipped", "stock.low"));
        return Message.of("{\"event\": \"%s\", \"item\": \"%s\"}".formatted(event, Chance.oneOf(Chance.HATS)))
                .withGroup(tenant)
                .withHeader("url", "https://" + tenant + ".example/hooks");
    }

    private void runExports() {
        WorkQueue<String> exports = chores.queue(baton, "exports", QueueOptions.defaults());
        chores.repeat(ofMinutes(1), () -> exports.offer(export("all", "acme").withId(STUCK_EXPORT)));
        chores.repeat(ofSeconds(6), () -> exports.offer(export("last-month", Chance.oneOf(Chance.TENANTS))));
        chores.repeat(
                ofMinutes(2),
                () -> exports.offer(
                        export("last-year", Chance.oneOf(Chance.TENANTS)).withDelay(ofMinutes(10))));
        chores.work(exports, 3, Jobs::runExport);
    }

    private static Message<String> export(String orders, String tenant) {
        return Message.of("{\"orders\": \"%s\", \"tenant\": \"%s\", \"format\": \"csv\"}".formatted(orders, tenant))
                .withResultKeptFor(ofMinutes(5));
    }

    private static void runExport(Delivery<String> delivery) throws InterruptedException {
        for (int percent = PROGRESS_STEP; percent < ALL_DONE; percent += PROGRESS_STEP) {
            if (delivery.id().equals(STUCK_EXPORT) && percent > ALL_DONE / 2) {
                delivery.reportProgress(percent, "Waiting for a lock on the table orders");
                Thread.sleep(Long.MAX_VALUE);
            }
            delivery.reportProgress(percent, "Writing rows");
            Chance.workFor(ofSeconds(1));
        }
        delivery.ackWith("exports/" + Chance.between(1000, 9999) + ".csv");
    }

    /** Their queue is nearly always empty. */
    private void scheduleReports() {
        WorkQueue<String> reports = chores.queue(baton, "reports", QueueOptions.defaults());
        chores.closeLater(reports.repeat("daily-sales", Schedule.fixedRate(ofDays(1)), report("daily-sales")));
        chores.closeLater(reports.repeat("low-stock", Schedule.fixedRate(ofMinutes(1)), report("low-stock")));
        chores.work(reports, 1, delivery -> Chance.workFor(ofSeconds(1)));
    }

    /** A tick ignores the queue's capacity. With an id, it sends nothing while the last one waits. */
    private static Message<String> report(String name) {
        return Message.of("{\"report\": \"" + name + "\"}").withId(name);
    }

    private void makeThumbnails() {
        WorkQueue<String> thumbnails = chores.queue(baton, "thumbnails", QueueOptions.defaults());
        chores.repeat(
                ofSeconds(1),
                () -> thumbnails.offer(
                        Message.of("photos/%s-%d.jpg".formatted(Chance.oneOf(Chance.HATS), Chance.between(1, 99)))));
        chores.repeat(ofSeconds(50), () -> {
            Instances.Instance instance = instances.start();
            try {
                instance.client()
                        .queue(thumbnails.name(), PayloadCodec.utf8())
                        .work(Chores.promptWorker(2), delivery -> Chance.workFor(ofMillis(500)));
                Chance.workFor(ofSeconds(50));
            } finally {
                instance.kill().run();
            }
        });
    }
}
