package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.tokenBucket;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.limit.Limit;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;

/** The rules for the definitions that clients publish for operators. */
public final class DefinitionRules {
    private static final Limit FREE = fixedWindow(50, ofDays(1));
    private static final Limit PAID = fixedWindow(5000, ofDays(1));
    private static final Limit HOURLY = fixedWindow(9, ofHours(1));

    @Rule(
            id = "LIMIT-43",
            scenario = "O1",
            text = "A client publishes each set of limits that it uses, and none that it only looks at. A definition"
                    + " outlasts the usage, also a debt, and then expires.")
    public void published(Stage stage) {
        Baton client = stage.client();
        client.limiter("api", fixedWindow(7, ofDays(9))).peek("looked at");
        for (Limit plan : List.of(FREE, PAID, HOURLY, FREE)) {
            client.limiter("api", plan).tryAcquire("user");
        }
        stage.await("three definitions are published", () -> definitions(stage).size() >= 3);
        assertThat(definitions(stage))
                .containsExactlyInAnyOrder("15:50 per 1d fixed0:", "17:5000 per 1d fixed0:", "14:9 per 1h fixed0:");
        assertThat(timeLeft(stage)).isBetween(ofDays(1), ofDays(1).plus(ofMinutes(5)));

        // Another client, which knows nothing of the debt, must not cut the definition's life short.
        Limit bucket = tokenBucket(10, ofDays(1));
        client.limiter("api", bucket).reserve("user", 1).settle(100);
        stage.await("the definition outlasts the debt", () -> timeLeft(stage).compareTo(ofDays(10)) > 0);
        Baton other = stage.client();
        other.limiter("api", bucket).tryAcquire("another");
        other.limiter("api", fixedWindow(1, ofMinutes(1))).tryAcquire("another");
        stage.await("the other client has published", () -> definitions(stage).size() == 5);
        assertThat(timeLeft(stage)).isBetween(ofDays(10), ofDays(15));
    }

    private static String key(Stage stage) {
        return stage.prefix() + ":v1:limit:{api:}:#definitions";
    }

    private static List<String> definitions(Stage stage) {
        return ((List<?>) requireNonNull(stage.command("HKEYS", key(stage))))
                .stream().map(String::valueOf).toList();
    }

    private static Duration timeLeft(Stage stage) {
        return Duration.ofMillis((Long) requireNonNull(stage.command("PTTL", key(stage))));
    }
}
