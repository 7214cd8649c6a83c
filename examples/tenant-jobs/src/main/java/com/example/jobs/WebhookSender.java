package com.example.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.queue.Delivery;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.PermanentFailureException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Posts one event or summary, and decides from the answer what becomes of its message. */
final class WebhookSender implements MessageHandler<String> {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final Duration PAUSE_WHEN_THROTTLED = Duration.ofSeconds(1);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI receiver;

    WebhookSender(URI receiver) {
        this.receiver = receiver;
    }

    @Override
    public void handle(Delivery<String> delivery) throws IOException, InterruptedException {
        String body = delivery.finishedBatch()
                .map(batch -> "%s: %s of %s delivered".formatted(delivery.payload(), batch.succeeded(), batch.size()))
                .orElse(delivery.payload());
        int status = post(delivery, body);
        if (status == TOO_MANY_REQUESTS) {
            delivery.deferGroup(PAUSE_WHEN_THROTTLED); // Only this tenant waits, and no attempt is used.
        } else if (status >= 500) {
            throw new IOException("The receiver answered " + status); // Retried, ahead of the tenant's later events.
        } else if (status >= 300) {
            throw new PermanentFailureException("The receiver answered " + status); // A dead letter at once.
        }
    }

    private int post(Delivery<String> delivery, String body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(receiver)
                .header("Tenant", URLEncoder.encode(delivery.group().orElseThrow(), UTF_8))
                // Delivery is at least once. This lets the receiver tell a repeat.
                .header("Idempotency-Key", URLEncoder.encode(delivery.id(), UTF_8))
                .header("User-Agent", "tenant-jobs/" + ProcessHandle.current().pid())
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    }
}
