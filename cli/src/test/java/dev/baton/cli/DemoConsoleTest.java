package dev.baton.cli;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.baton.tck.server.Deployment;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** {@code baton demo --console}. It is also where every page of the console is read from the embedded backend. */
class DemoConsoleTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Pattern LINK = Pattern.compile("<a [^>]*href=\"([^\"#]+)\"");
    private static final int VISITS_TO_EACH_PAGE = 10;

    /** Where each thing that the demo suggests is answered, and some words of the answer. */
    private static final Map<String, List<String>> ANSWERS = Map.of(
            "limit-subject?name=api&subject=acme",
            List.of("50 per 1h sliding", "is used up"),
            "queue-messages?name=exports&state=in-flight",
            List.of("export-all-orders"),
            "queue-dead?name=emails",
            List.of("address has no @", "The mail server did not answer"),
            "queue-dead?name=imports",
            List.of("no column named currency"),
            "queue-schedules?name=reports",
            List.of("daily-sales"),
            "queue-workers?name=thumbnails",
            List.of("Last heard"),
            "queue?name=webhooks",
            List.of("Pause queue"),
            "locks",
            List.of("catalog", "minimum hold", "imports prices"),
            "item?name=warehouse&item=top-hat",
            List.of("royal-theatre", "dagny"),
            "account?name=wallets&account=ada",
            List.of("top-up"));

    private final HttpClient http = HttpClient.newHttpClient();

    @Test
    void everyPageWorksWithNoServerAndEachSuggestionHasItsAnswer() throws Exception {
        try (RunningDemo demo = new RunningDemo("embedded:")) {
            URI console = URI.create(demo.printed("http://\\S+"));

            ANSWERS.forEach((page, words) -> await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(get(console.resolve(page)).body())
                            .as(page)
                            .contains(words)));
            assertThat(followLinks(console))
                    .contains(
                            "doctor",
                            "limit-subject",
                            "counter",
                            "queue-message",
                            "queue-group",
                            "queue-batch",
                            "lock",
                            "latch",
                            "election",
                            "partition-owners",
                            "group-members",
                            "order",
                            "movement",
                            "inventory-journal",
                            "ledger-journal");
        }
    }

    @Test
    void onAServerTheCommandsSeeItAndItDeletesItsQueuesWhenItStops() throws Exception {
        try (Deployment redis = Deployment.start(STANDALONE)) {
            String prefix;
            try (RunningDemo demo = new RunningDemo(redis.uri())) {
                prefix = "--prefix=" + demo.printed("baton-demo-\\w+");
                assertThat(Run.on(redis.uri(), "queues", "list", "--json", prefix)
                                .columns("name", "dead"))
                        .contains("imports 40");
            }
            assertThat(Run.on(redis.uri(), "queues", "list", "--json", prefix).columns("dead", "ready", "delayed"))
                    .allMatch("0 0 0"::equals);
        }
    }

    @Test
    void theConsolesOptionsAreRefusedWithoutIt() {
        Run run = Run.of("demo", "--port=8080");

        assertThat(run.code()).isEqualTo(2);
        assertThat(run.err()).contains("--port has no effect without --console");
    }

    /** Returns the pages that links lead to. What a link names may have gone since, as a message that was handled has. */
    private Set<String> followLinks(URI console) throws Exception {
        Set<String> shown = new HashSet<>();
        Set<URI> known = new HashSet<>();
        Multiset<String> visits = HashMultiset.create();
        Queue<URI> next = new ArrayDeque<>(List.of(console));
        while (!next.isEmpty()) {
            HttpResponse<String> page = get(next.remove());
            assertThat(page.statusCode()).as("%s: %s", page.uri(), page.body()).isIn(200, 404);
            if (page.statusCode() == 200) {
                shown.add(page.uri().getPath().substring(1));
            }
            LINK.matcher(page.body())
                    .results()
                    .map(link -> console.resolve(link.group(1).replace("&amp;", "&")))
                    .filter(link -> console.getAuthority().equals(link.getAuthority()))
                    .filter(link -> known.add(link) && visits.add(link.getPath(), 1) < VISITS_TO_EACH_PAGE)
                    .forEach(next::add);
        }
        return shown;
    }

    private HttpResponse<String> get(URI page) throws Exception {
        return http.send(HttpRequest.newBuilder(page).build(), BodyHandlers.ofString());
    }

    /** The command on a thread of its own, which an interrupt stops as Ctrl-C does. */
    private static final class RunningDemo implements AutoCloseable {
        private final StringWriter out = new StringWriter();
        private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        private final Thread thread;

        RunningDemo(String uri) {
            thread = new Thread(() -> exitCode.complete(BatonCommand.commandLine()
                    .setOut(new PrintWriter(out))
                    .setErr(new PrintWriter(out))
                    .execute("demo", "--console", "--port=0", "--uri=" + uri)));
            thread.start();
        }

        /** Waits for the command to print something. */
        String printed(String regex) {
            Pattern pattern = Pattern.compile(regex);
            await().atMost(PATIENCE)
                    .until(() ->
                            exitCode.isDone() || pattern.matcher(out.toString()).find());
            assertThat(exitCode).as(out.toString()).isNotDone();
            return pattern.matcher(out.toString())
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group();
        }

        @Override
        public void close() {
            thread.interrupt();
            assertThat(exitCode).succeedsWithin(PATIENCE).isEqualTo(0);
        }
    }
}
