package dev.baton.cli.demo;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Lists;
import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Queues with retries and dead letters. Their handlers settle a failure themselves, since a worker would log each one that
 * they threw.
 */
record FailingJobs(Baton baton, Chores chores) {
    private static final int DEAD_EMAILS = 400;
    private static final int DEAD_IMPORTS = 40;
    private static final int IMPORT_BYTES = 20_000;
    private static final int AT_ONCE = 50;

    /** The start of the id of a message that was dead when the shop opened. Those are never purged. */
    private static final String FROM_LAST_NIGHT = "night-";

    void start() {
        sendEmails();
        runImports();
    }

    /** The mail server was down last night, so half of the dead letters succeed if they are retried. The rest die again. */
    private void sendEmails() {
        QueueOptions options = QueueOptions.defaults().withMaxAttempts(4).withBackoff(ofSeconds(5), ofSeconds(30));
        WorkQueue<String> emails = chores.queue(baton, "emails", options);
        List<Message<String>> lastNights = IntStream.range(0, DEAD_EMAILS)
                .mapToObj(
                        number -> email(/* hasValidAddress= */ number % 2 == 0).withId(FROM_LAST_NIGHT + number))
                .toList();
        letDie(emails, lastNights, delivery -> hasValidAddress(delivery) ? mailServerTimeout() : invalidAddress());

        chores.repeat(
                ofSeconds(1),
                () -> emails.offerAll(Stream.generate(() -> email(!Chance.percent(1)))
                        .limit(1 + Chance.wave(5, ofMinutes(3)))
                        .toList()));
        chores.repeat(ofMinutes(3), () -> sendNewsletter(emails));
        chores.work(emails, 3, delivery -> {
            Chance.workFor(ofMillis(400));
            if (!hasValidAddress(delivery)) {
                delivery.deadLetter(invalidAddress());
            } else if (Chance.percent(10)) {
                delivery.retry(mailServerTimeout());
            }
        });
        chores.repeat(ofMinutes(5), () -> {
            Instant old = Instant.now().minus(ofMinutes(10));
            emails.purgeDeadLettersIf(dead ->
                    !dead.id().startsWith(FROM_LAST_NIGHT) && dead.sentAt().isBefore(old));
        });
    }

    /** A batch's follow-up ignores the queue's capacity, so none is opened while the queue is paused. */
    private static void sendNewsletter(WorkQueue<String> emails) {
        MessageBatch<String> batch = emails.batch("newsletter-" + Instant.now().truncatedTo(ChronoUnit.MINUTES));
        Message<String> report = Message.of("{\"to\": \"marketing@example.com\", \"template\": \"newsletter-sent\"}");
        if (!emails.stats().isPaused() && batch.open(report, ofMinutes(1))) {
            emails.offerAll(Stream.generate(() -> email(/* hasValidAddress= */ true)
                            .withBatch(batch.name())
                            .withDelay(Chance.around(ofMinutes(1))))
                    .limit(Chance.SHOPPERS.size())
                    .toList());
            batch.seal();
        }
    }

    private static Message<String> email(boolean hasValidAddress) {
        String address = Chance.oneOf(Chance.SHOPPERS) + (hasValidAddress ? "@" : " at ") + "example.com";
        String template = Chance.oneOf(List.of("receipt", "shipped", "back-in-stock"));
        return Message.of("{\"to\": \"%s\", \"template\": \"%s\", \"item\": \"%s\"}"
                        .formatted(address, template, Chance.oneOf(Chance.HATS)))
                .withHeader("locale", Chance.oneOf(List.of("en-GB", "de-DE", "ja-JP")));
    }

    private static boolean hasValidAddress(Delivery<String> email) {
        return email.payload().contains("@");
    }

    private static Exception mailServerTimeout() {
        return new UncheckedIOException(
                "The mail server did not answer", new SocketTimeoutException("Read timed out: smtp.example.com:587"));
    }

    private static Exception invalidAddress() {
        return new IllegalArgumentException("The recipient's address has no @");
    }

    private void runImports() {
        WorkQueue<String> imports = chores.queue(baton, "imports", QueueOptions.defaults());
        List<Message<String>> files = IntStream.range(0, DEAD_IMPORTS)
                .mapToObj(number -> Message.of(priceList())
                        .withId(FROM_LAST_NIGHT + number)
                        .withHeader("file", "prices-" + number + ".csv"))
                .toList();
        letDie(imports, files, delivery -> missingColumn());
        chores.work(imports, 1, delivery -> delivery.deadLetter(missingColumn()));
    }

    private static String priceList() {
        StringBuilder rows = new StringBuilder("item,size,price\n");
        while (rows.length() < IMPORT_BYTES) {
            rows.append(
                    Chance.oneOf(Chance.HATS) + "," + Chance.between(52, 63) + "," + Chance.between(15, 120) + "\n");
        }
        return rows.toString();
    }

    private static Exception missingColumn() {
        return new IOException("The file has no column named currency");
    }

    /** Makes dead letters of messages, in a queue that has no others and no worker yet. */
    private static void letDie(
            WorkQueue<String> queue, List<Message<String>> messages, Function<Delivery<String>, Exception> cause) {
        for (List<Message<String>> some : Lists.partition(messages, AT_ONCE)) {
            queue.offerAll(some);
            List<Delivery<String>> due = queue.pollBatch(AT_ONCE, Duration.ZERO);
            while (!due.isEmpty()) {
                due.stream()
                        .map(delivery -> delivery.async().deadLetter(cause.apply(delivery)))
                        .toList()
                        .forEach(CompletableFuture::join);
                due = queue.pollBatch(AT_ONCE, Duration.ZERO);
            }
        }
    }
}
