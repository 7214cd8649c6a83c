package dev.baton.cli;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.baton.Baton;
import dev.baton.queue.PayloadCodec;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands {@code console}, {@code overview} and {@code search}. The console's own module tests its pages. */
class ConsoleCommandTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @AutoClose
    private final Deployment redis = Deployment.start(STANDALONE);

    private final Server server = redis.dataNodes().get(0);

    /** {@code baton console}, on a thread that is interrupted in place of Ctrl-C. */
    private final class Serving implements AutoCloseable {
        private final StringWriter out = new StringWriter();
        private final Thread thread;

        Serving(String... options) {
            String[] command = {"console", "--port=0", "--uri=" + redis.uri()};
            thread = new Thread(() -> BatonCommand.commandLine()
                    .setOut(new PrintWriter(out))
                    .execute(ObjectArrays.concat(command, options, String.class)));
            thread.start();
            Eventually.expect("it prints its address", () -> out.toString().contains("Ctrl-C"));
        }

        HttpResponse<String> get(String path) {
            String address = Pattern.compile("http://\\S+")
                    .matcher(out.toString())
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group();
            HttpRequest request =
                    HttpRequest.newBuilder(URI.create(address + path)).build();
            return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        }

        @Override
        public void close() {
            thread.interrupt();
            Eventually.expect("it ends", () -> !thread.isAlive());
        }
    }

    @Test
    void theConsoleStartsWhileTheServerIsDownAndShowsItOnceItIsUp() {
        server.kill();
        try (Serving console = new Serving("--read-only", "--hide-payloads", "--title", "staging")) {
            Eventually.expect(
                    "the outage is shown", () -> console.get("").body().contains("The server is unavailable"));
            assertThat(console.get("search").statusCode()).isEqualTo(503);

            server.start();
            Eventually.expect("the server is read", () -> console.get("search").statusCode() == 200);
            assertThat(console.get("search").body()).contains("Read-only", "Payloads hidden", "staging");
        }
    }

    @Test
    void aPasswordComesFromAFileAndIsNeededBeyondLoopback(@TempDir Path folder) throws IOException {
        Run refused = Run.on(redis.uri(), "console", "--port=0", "--allow-host=ops.example");
        assertThat(refused.code()).isEqualTo(2);
        assertThat(refused.err()).contains("BATON_CONSOLE_PASSWORD");
        assertThat(Run.on(redis.uri(), "console", "--password-file=" + folder.resolve("missing"))
                        .err())
                .contains("Cannot read the password");

        Path file = Files.writeString(folder.resolve("password"), "long enough to pass\n");
        try (Serving console = new Serving("--password-file=" + file)) {
            assertThat(console.get("").statusCode()).isEqualTo(401);
        }
    }

    @Test
    void overviewListsWhatNeedsAttentionOrTheTotals() {
        assertThat(Run.on(redis.uri(), "overview").err()).contains("Nothing is stored");
        try (Baton baton = Baton.builder().uri(redis.uri()).backend("jedis").connect()) {
            baton.queue("mail", PayloadCodec.utf8()).pause();
        }
        assertThat(Run.on(redis.uri(), "overview", "--totals", "--json").columns("family", "total", "value"))
                .contains("Queues Queues 1");

        server.command("CONFIG", "SET", "maxmemory", "1gb");
        server.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
        assertThat(Run.on(redis.uri(), "overview", "--json").columns("severity", "source", "topic"))
                .containsSubsequence("warning doctor eviction", "notice queue paused");
    }

    @Test
    void searchFindsEveryKindAPageAtATime() {
        try (Baton baton = Baton.builder().uri(redis.uri()).backend("jedis").connect()) {
            baton.counter("mails").add(1);
            baton.counter("other").add(1);
            baton.queue("Mail", PayloadCodec.utf8()).send("hello");
        }
        Run first = Run.on(redis.uri(), "search", "mail", "--max=1", "--json");
        assertThat(first.columns("kind", "name")).containsExactly("queue Mail");
        assertThat(Run.on(
                                redis.uri(),
                                "search",
                                "mail",
                                "--after=" + first.columns("next").get(0),
                                "--json")
                        .columns("kind", "name"))
                .containsExactly("counter mails");
        assertThat(Run.on(redis.uri(), "search", "--kind=counter", "--json").columns("name"))
                .containsExactly("mails", "other");
        assertThat(Run.on(redis.uri(), "search", "--kind=topic").err()).contains("The kinds are");
    }
}
