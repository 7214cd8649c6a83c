package dev.baton.micrometer;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.baton.Baton;
import dev.baton.OutagePolicy;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.junit.BatonExtension;
import dev.baton.junit.BatonFixture;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.Lease;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Every series, label and label value that the dashboard and the alerts name is in a real scrape. */
@ExtendWith(BatonExtension.class)
class MonitoringFilesTest {
    private static final Path FILES = Path.of("../../monitoring");

    /** Prometheus adds these to whatever it scrapes. */
    private static final Set<String> TARGET_LABELS = Set.of("job", "instance");

    private static final Pattern SELECTOR = Pattern.compile("(baton_\\w+)(?:\\{([^}]*)})?");
    private static final Pattern MATCHER = Pattern.compile("(\\w+)(?:=~|!~|!=|=)\"([^\"]*)\"");
    private static final Pattern GROUPING = Pattern.compile(" by \\(([^)]*)\\)");
    private static final Pattern LABEL_IN_TEXT = Pattern.compile("\\{\\{ ?(?:\\$labels\\.)?(\\w+) ?}}|, (\\w+)\\)$");

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private record Series(String name, Map<String, String> labels) {}

    @BeforeEach
    void useEverything(BatonFixture fixture) {
        BatonMetrics metrics = new BatonMetrics();
        metrics.bindTo(registry);
        Baton baton = fixture.connect(settings -> settings.listener(metrics));

        WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8());
        metrics.monitor(mail);
        mail.send("hello");
        mail.poll().orElseThrow().ack();

        try (Lease lease = baton.lock("report").acquire()) {
            assertThat(baton.lock(lease.name()).tryAcquire()).isEmpty();
        }
        RateLimiter api = baton.limiter("api", Limit.parse("1/h")).withOutagePolicy(OutagePolicy.ALLOW);
        api.tryAcquire("ann");
        api.tryAcquire("ann");

        fixture.startOutage();
        api.tryAcquire("bob");
        assertThatThrownBy(() -> mail.send("refused")).isInstanceOf(UnavailableException.class);
        fixture.endOutage();

        // The embedded server never loses a reply.
        metrics.onCall(
                "queue/send", Duration.ofSeconds(5), new OutcomeUnknownException("lost", new TimeoutException()));
    }

    @Test
    void theDashboardNamesOnlyWhatIsScraped() throws IOException {
        JsonObject dashboard = JsonParser.parseString(Files.readString(FILES.resolve("grafana-dashboard.json")))
                .getAsJsonObject();
        List<String> queries = new ArrayList<>();
        for (JsonObject panel : objectsIn(dashboard, "panels")) {
            for (JsonObject target : objectsIn(panel, "targets")) {
                queries.add(target.get("expr").getAsString() + " "
                        + target.get("legendFormat").getAsString());
            }
        }
        for (JsonObject variable : objectsIn(dashboard.getAsJsonObject("templating"), "list")) {
            if (variable.get("type").getAsString().equals("query")) {
                queries.add(variable.get("query").getAsString());
            }
        }

        assertAllIsScraped(queries);
    }

    @Test
    void theAlertsNameOnlyWhatIsScraped() throws IOException {
        String rules = Files.readString(FILES.resolve("prometheus-alerts.yml"));

        assertAllIsScraped(Splitter.on("- alert:").splitToStream(rules).skip(1).toList());
    }

    @Test
    void aMistakeOfAnyKindIsFound() {
        assertThat(List.of(
                        "rate(baton_lock_lost[5m])",
                        "baton_queue_messages{status=\"dead\"}",
                        "baton_queue_messages{state=~\"dead|waiting\"}",
                        "sum by (job, lock) (baton_lock_lost_total)",
                        "baton_queue_paused {{name}}",
                        "baton_queue_paused {{ $labels.name }}",
                        "label_values(baton_queue_paused, name)",
                        "up"))
                .allSatisfy(query -> assertThat(mistakesIn(query, scrape())).isNotEmpty());
    }

    /** The listener is told on the executor, so a series may come a little later. */
    private void assertAllIsScraped(List<String> queries) {
        assertThat(queries).hasSizeGreaterThan(10);
        await().untilAsserted(() -> {
            List<Series> scraped = scrape();
            assertThat(queries).flatMap(query -> mistakesIn(query, scraped)).isEmpty();
        });
    }

    private static List<String> mistakesIn(String query, List<Series> scraped) {
        List<String> mistakes = new ArrayList<>();
        List<MatchResult> selectors = SELECTOR.matcher(query).results().toList();
        if (selectors.isEmpty()) {
            mistakes.add("no series of Baton's in " + query);
        }
        for (MatchResult selector : selectors) {
            String name = selector.group(1);
            List<Series> ofName =
                    scraped.stream().filter(series -> series.name.equals(name)).toList();
            if (ofName.isEmpty()) {
                mistakes.add("no series " + name);
            }
            Map<String, String> matchers = labelsIn(selector.group(2));
            Stream.concat(matchers.keySet().stream(), labelsUsedBy(query))
                    .filter(label -> !TARGET_LABELS.contains(label))
                    .filter(label -> ofName.stream().noneMatch(series -> series.labels.containsKey(label)))
                    .forEach(label -> mistakes.add(name + " has no label " + label));
            matchers.forEach((label, values) -> Splitter.on('|')
                    .splitToStream(values)
                    .filter(value -> !value.startsWith("$"))
                    .filter(value -> ofName.stream().noneMatch(series -> value.equals(series.labels.get(label))))
                    .forEach(value -> mistakes.add(name + " never has " + label + "=" + value)));
        }
        return mistakes;
    }

    /** Returns the labels that a query groups by, lists the values of, or shows in a text. */
    private static Stream<String> labelsUsedBy(String query) {
        return Stream.concat(
                GROUPING.matcher(query)
                        .results()
                        .flatMap(found -> Splitter.on(',').trimResults().splitToStream(found.group(1))),
                LABEL_IN_TEXT
                        .matcher(query)
                        .results()
                        .map(found -> found.group(1) != null ? found.group(1) : found.group(2)));
    }

    private List<Series> scrape() {
        return registry.scrape()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .flatMap(line -> SELECTOR.matcher(line).results().limit(1))
                .map(found -> new Series(found.group(1), labelsIn(found.group(2))))
                .toList();
    }

    private static Map<String, String> labelsIn(String braces) {
        return braces == null
                ? Map.of()
                : MATCHER.matcher(braces).results().collect(toMap(found -> found.group(1), found -> found.group(2)));
    }

    private static List<JsonObject> objectsIn(JsonObject parent, String array) {
        return parent.has(array)
                ? parent.getAsJsonArray(array).asList().stream()
                        .map(JsonElement::getAsJsonObject)
                        .toList()
                : List.of();
    }
}
