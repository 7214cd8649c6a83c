package dev.baton.cdi.quarkus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Guards in real requests. Quarkus also intercepts the resource's calls to itself, which these tests rely on. */
@QuarkusTest
class EventLoopTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String id = UUID.randomUUID().toString();

    @TestHTTPResource("guarded/")
    URI base;

    @Inject
    Baton baton;

    @Inject
    GuardedResource resource;

    private CompletableFuture<HttpResponse<String>> get(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(base.resolve(path + "?id=" + id))
                .header("Trace", UUID.randomUUID().toString());
        return HTTP.sendAsync(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private HttpResponse<String> getAs(String userAndRole, String path) {
        return get(path, "Authorization", "Basic " + Base64.getEncoder().encodeToString(userAndRole.getBytes(UTF_8)))
                .join();
    }

    @ParameterizedTest
    @ValueSource(strings = {"uni", "stage"})
    void callsWaitWithoutTheEventLoopAndGoOnThereInTheirOwnRequests(String path) {
        int moreThanLoops = 3;
        DistributedLock lock = baton.lock(id);
        Lease other = lock.acquire();
        List<CompletableFuture<HttpResponse<String>>> answers =
                Stream.generate(() -> get(path)).limit(moreThanLoops).toList();
        await().atMost(Duration.ofMinutes(1)).until(() -> lock.inspect().waiters() == moreThanLoops);
        other.close();

        assertThat(answers)
                .map(answer -> answer.join().body())
                .containsOnly("Before on the loop. Holding " + id + " on the loop. After on the loop.");
    }

    @Test
    void methodThatWouldBlockTheEventLoopIsRefused() {
        assertThat(get("plain").join().body()).contains("GuardedResource.lockedPlain", "event loop", "@Blocking");
    }

    @Test
    void plansAreAskedOnAWorkerInTheSameRequest() {
        assertThat(get("planned").join().body()).isEqualTo("Plan on a worker. Work on the loop.");
    }

    @Test
    void eachUserGetsTheirOwnResultWhateverTheHeaders() {
        List<Integer> receipts = Stream.of("ann:guest", "bob:guest", "ann:guest", "bob:guest")
                .map(user -> Integer.valueOf(getAs(user, "receipt").body()))
                .toList();

        int first = receipts.get(0);
        assertThat(receipts).containsExactly(first, first + 1, first, first + 1);
    }

    @Test
    void visitorDoesNotGetTheResultOfWorkWithNoUser() {
        resource.receipt(id, "of a job").await().indefinitely();

        assertThat(get("receipt").join().statusCode()).isEqualTo(422);
    }

    @Test
    void storedResultGoesOnlyThroughSecurity() {
        assertThat(getAs("ann:clerk", "refund").body()).isEqualTo("refunded");
        assertThat(getAs("bob:guest", "refund").statusCode()).isEqualTo(403);
    }
}
