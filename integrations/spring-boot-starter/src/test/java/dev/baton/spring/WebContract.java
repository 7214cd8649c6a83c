package dev.baton.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.embedded.EmbeddedServer;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.Lease;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpHeaders;

/** What holds on servlets and on WebFlux alike, with the same properties, behind Spring Security. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WebContract {
    static final Duration PATIENCE = ofSeconds(30);

    static final String PROPERTIES = """
            server.address=127.0.0.1
            server.port=0
            server.forward-headers-strategy=framework
            server.compression.enabled=true
            server.compression.mime-types=text/event-stream
            server.compression.min-response-size=1
            logging.level.root=error
            management.health.defaults.enabled=false
            baton.call-timeout=2s
            baton.http.login.paths=/login
            baton.http.login.limits=3/h
            baton.http.user.paths=/user
            baton.http.user.limits=1/h
            baton.http.user.subject=Principal
            baton.http.address.paths=/address
            baton.http.address.limits=1/h
            baton.http.rule.paths=/rule/**
            baton.http.rule.exclude-paths=/rule/health
            baton.http.rule.methods=post, PUT
            baton.http.rule.limits=1/h
            baton.http.key.paths=/key
            baton.http.key.limits=2/h
            baton.http.key.subject=header:X-Key
            baton.http.tenant.paths=/tenant
            baton.http.tenant.limits=1 per day
            baton.http.tenant.subject=header:X-Tenant
            baton.http.tenant.plans=plans
            baton.http.request.paths=/request
            baton.http.request.limits=1/h
            baton.http.request.plans=requestPlans
            baton.http.open.paths=/open
            baton.http.open.limits=1/h
            baton.http.open.on-outage=allow
            baton.http.local.paths=/local
            baton.http.local.limits=2/d
            baton.http.local.local-denials=1h
            baton.http.local.prefetch=2 for 1h
            baton.http.cors.paths=/secured-cors,/controller-cors
            baton.http.cors.limits=4/h
            baton.idempotency.pay.paths=/pay/*
            baton.idempotency.pay.exclude-paths=/pay/excluded
            baton.idempotency.strict.paths=/strict/*
            baton.idempotency.strict.methods=put,post
            baton.idempotency.strict.required=true
            baton.idempotency.strict.caller-header=X-Client
            baton.idempotency.strict.window=10m
            baton.idempotency.strict.timeout=1m
            baton.idempotency.strict.max-body-size=1KB
            """;

    private static final String HAT = "{\"item\":\"hat\",\"amount\":5}";
    private static final String KEY = "Idempotency-Key";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String server = getClass().getSimpleName();

    ConfigurableApplicationContext context;
    Baton baton;
    Shop.Work work;

    abstract SpringApplicationBuilder application();

    @BeforeAll
    void start() {
        context = application()
                .sources(Shop.class)
                .bannerMode(Banner.Mode.OFF)
                .properties(PROPERTIES.lines().toArray(String[]::new))
                .properties("baton.uri=embedded:" + server)
                .run();
        baton = context.getBean(Baton.class);
        work = context.getBean(Shop.Work.class);
    }

    @AfterAll
    void stop() {
        context.close();
    }

    @Test
    void wrongPasswordsAreChargedToTheAddress() {
        assertThat(statuses(6, post("/login", "").header("Authorization", basic("ann", "wrong"))))
                .containsExactly(401, 401, 401, 429, 429, 429);
    }

    @Test
    void eachSignedInUserHasALimitOfTheirOwn() {
        assertThat(statuses(2, as("ann", get("/user")))).containsExactly(200, 429);
        assertThat(statuses(2, as("bob", get("/user")))).containsExactly(200, 429);
    }

    @Test
    void denialIsAProblemWithTheHeaders() {
        HttpRequest.Builder request = from("192.0.2.1", get("/address"));
        assertThat(header(send(request), "RateLimit")).isEqualTo("\"1-per-1h\";r=0;t=3600");
        HttpResponse<String> denied = send(request);
        assertProblem(denied, 429);
        assertThat(header(denied, "RateLimit-Policy")).isEqualTo("\"1-per-1h\";q=1;w=3600");
        assertThat(header(denied, "RateLimit")).endsWith(";t=" + header(denied, "Retry-After"));
    }

    @Test
    void anAddressHasOneBucketWhateverItsPortOrItsPlaceInASlash64() {
        assertThat(Stream.of(
                        "192.0.2.2:1001", "192.0.2.2:1002", "[2001:db8::1]", "[2001:db8::2]:9", "[2001:db8:0:1::1]"))
                .map(address -> send(from(address, get("/address"))).statusCode())
                .containsExactly(200, 429, 200, 429, 200);
    }

    @Test
    void ruleNamesMethodsAndLeavesPathsOut() {
        assertThat(statuses(2, get("/rule/a"))).containsOnly(200);
        assertThat(statuses(2, post("/rule/health", ""))).containsOnly(200);
        assertThat(statuses(2, post("/rule/a", ""))).containsExactly(200, 429);
        assertThat(send(post("/%72ule/b", "")).statusCode()).isEqualTo(429);
    }

    @Test
    void pathIsChargedWithATrailingSlashAndInAnyLetterCase() {
        assertThat(Stream.of("/address", "/address/", "/Address"))
                .map(path -> send(from("192.0.2.5", get(path))).statusCode())
                .containsExactly(200, 429, 429);
    }

    @Test
    void passwordIsChargedEvenInWhatLooksLikeAPreflight() {
        HttpRequest.Builder request = from("192.0.2.6", get("/login"))
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
                .header("Origin", Shop.ORIGIN)
                .header("Access-Control-Request-Method", "GET")
                .header("Authorization", basic("ann", "wrong"));
        statuses(3, request);
        assertProblem(send(from("192.0.2.6", get("/login"))), 429);
    }

    @Test
    void keysThatAreRejectedAreChargedToTheAddress() {
        Function<String, Integer> guess =
                key -> send(get("/key").header("X-Key", key).header("Authorization", basic("ann", "wrong")))
                        .statusCode();
        assertThat(send(get("/key").header("X-Key", "good")).statusCode()).isEqualTo(200);
        assertThat(Stream.of("a", "b").map(guess)).containsOnly(401);
        await().until(() -> !baton.limiter("key", Limit.parse("2/h"))
                .peek("rejected:127.0.0.1")
                .allowed());
        assertThat(guess.apply("c")).isEqualTo(429);
        assertThat(statuses(2, get("/key").header("X-Key", "good"))).containsExactly(200, 429);
    }

    @Test
    void eachTenantHasTheLimitsOfItsPlan() {
        assertThat(statuses(4, get("/tenant").header("X-Tenant", "acme"))).containsExactly(200, 200, 200, 429);
        assertThat(statuses(2, get("/tenant").header("X-Tenant", "other"))).containsExactly(200, 429);
        assertThat(statuses(3, get("/request?plan=2/h"))).containsExactly(200, 200, 429);
        assertThat(statuses(4, get("/annotated?tenant=acme"))).containsExactly(200, 200, 200, 429);
    }

    @Test
    void ruleCanPrefetchAndRepeatItsDenials() {
        RateLimiter onServer = baton.limiter("local", Limit.parse("2/d"));
        String subject = "address:192.0.2.77";
        HttpRequest.Builder request = from("192.0.2.77", get("/local"));
        assertThat(send(request).statusCode()).isEqualTo(200);
        assertThat(onServer.peek(subject).remaining()).isZero();
        assertThat(statuses(2, request)).containsExactly(200, 429);
        onServer.reset(subject);
        assertThat(send(request).statusCode()).isEqualTo(429);
    }

    @Test
    void annotatedControllerAnswersADenialLikeTheFilter() {
        assertThat(send(get("/annotated?tenant=other")).body()).isEqualTo("found");
        HttpResponse<String> denied = send(get("/annotated?tenant=other"));
        assertProblem(denied, 429);
        assertThat(denied.headers().map()).containsKeys("retry-after", "ratelimit", "ratelimit-policy");
    }

    @ParameterizedTest
    @CsvSource({"/secured-cors, 192.0.2.3", "/controller-cors, 192.0.2.4"})
    void browserGetsAllItsCallsAndCanReadTheDenial(String path, String address) {
        HttpRequest.Builder call = from(address, get(path)).header("Origin", Shop.ORIGIN);
        HttpRequest.Builder preflight = call.copy()
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
                .header("Access-Control-Request-Method", "GET");
        for (int i = 0; i < 4; i++) {
            assertThat(List.of(send(preflight).statusCode(), send(call).statusCode()))
                    .containsOnly(200);
        }
        assertThat(send(preflight).statusCode()).isEqualTo(200);
        HttpResponse<String> denied = send(call);
        assertProblem(denied, 429);
        assertThat(denied.headers().allValues("Access-Control-Allow-Origin")).containsExactly(Shop.ORIGIN);
        assertThat(header(denied, "Access-Control-Expose-Headers")).contains("Retry-After", "RateLimit");
        assertThat(send(call.setHeader("Origin", "https://other.example"))
                        .headers()
                        .map())
                .doesNotContainKey("access-control-allow-origin");
    }

    @Test
    void refusalsOfAControllerAreProblems() {
        Lease holder = baton.lock("busy").acquire();
        assertProblem(send(get("/locked?id=busy")), 409);
        holder.close();
        assertProblem(send(get("/locked")), 400);
        assertProblem(send(get("/locked?id=" + "k".repeat(1025))), 400);
    }

    @Test
    void outageIs503UnlessThePolicySaysOtherwise() {
        EmbeddedServer.named(server).setFailing(true);
        try {
            List<CompletableFuture<HttpResponse<String>>> refused = Stream.of(
                            get("/locked?id=free"),
                            get("/address"),
                            post("/pay/now", HAT).header(KEY, "outage"))
                    .map(this::sendAsync)
                    .toList();
            assertThat(send(get("/open")).statusCode()).isEqualTo(200);
            refused.forEach(answer -> assertProblem(answer.join(), 503));
        } finally {
            EmbeddedServer.named(server).setFailing(false);
            await().ignoreExceptions().until(() -> baton.counter("c").get() == 0);
        }
    }

    @Test
    void healthIndicatorObeysTheDefault() {
        assertThat(context.containsBean("batonHealthIndicator")).isFalse();
    }

    @Test
    void repeatGetsTheFirstStatusHeadersAndBodyAndAnotherRequestGets422() {
        HttpRequest.Builder request = post("/pay/now", HAT).header(KEY, "\"first\"");
        HttpResponse<String> first = send(request);
        assertThat(first.statusCode()).isEqualTo(201);
        assertReplays(first, send(request.copy().setHeader(KEY, "first")));
        assertProblem(send(post("/pay/now", HAT.replace('5', '6')).header(KEY, "first")), 422);
        assertProblem(send(post("/pay/now?express=1", HAT).header(KEY, "first")), 422);
    }

    @Test
    void keysBelongToTheirCaller() {
        List<HttpRequest.Builder> callers = Stream.of(
                        as("ann", post("/strict/now", HAT)),
                        as("bob", post("/strict/now", HAT)),
                        post("/strict/now", HAT).header("X-Client", "one"),
                        post("/strict/now", HAT).header("X-Client", "two"),
                        post("/strict/now", HAT))
                .map(request -> request.header(KEY, "shared"))
                .toList();
        List<String> receipts =
                callers.stream().map(request -> send(request).body()).toList();
        assertThat(receipts).doesNotHaveDuplicates();
        assertThat(callers).map(request -> send(request).body()).isEqualTo(receipts);
    }

    @Test
    void concurrentRepeatGets409AndALaterOneTheAnswer() {
        HttpRequest.Builder request = post("/pay/later?id=slow", "").header(KEY, "slow");
        CompletableFuture<HttpResponse<String>> first = sendAsync(request);
        work.started("slow").join();
        assertProblem(send(request), 409);
        work.end("slow").complete("paid");
        assertReplays(first.join(), send(request));
    }

    @Test
    void clientThatGaveUpGetsTheAnswerWhenItTriesAgain() {
        HttpRequest.Builder request = post("/pay/later?id=impatient", "").header(KEY, "impatient");
        CompletableFuture<?> first = sendAsync(request);
        work.started("impatient").join();
        first.cancel(true);
        assertProblem(send(request), 409);
        work.end("impatient").complete("paid");
        await().until(() -> send(request).body().equals("paid"));
    }

    @Test
    void keyIsFreeAgainAfterAnExceptionOrAnAnswerThatSaysToTryAgain() {
        HttpRequest.Builder failing = post("/pay/later?id=failing", "").header(KEY, "failing");
        work.end("failing").completeExceptionally(new IllegalStateException("The test makes this request fail"));
        assertThat(send(failing).statusCode()).isEqualTo(500);
        work.ends.put("failing", completedFuture("paid"));
        assertThat(send(failing).body()).isEqualTo("paid");

        HttpRequest.Builder locked = post("/pay/locked", "").header(KEY, "locked");
        Lease holder = baton.lock("till").acquire();
        assertProblem(send(locked), 409);
        holder.close();
        assertThat(send(locked).body()).isEqualTo("paid");
    }

    @ParameterizedTest
    @CsvSource({"204, true", "402, true", "500, true", "429, false", "503, false"})
    void errorsAreReplayedUnlessTheyAreTemporary(int status, boolean replayed) {
        HttpRequest.Builder request = post("/pay/status?code=" + status, "").header(KEY, "status" + status);
        String receipt = header(send(request), "Receipt");
        HttpResponse<String> repeat = send(request);
        assertThat(repeat.statusCode()).isEqualTo(status);
        assertThat(header(repeat, "Receipt").equals(receipt)).isEqualTo(replayed);
    }

    @Test
    void formsUploadsAndEventStreamsAreServedOnce() {
        Function<String, HttpRequest.Builder> form = item -> post("/pay/form", "amount=5&item=" + item)
                .setHeader("Content-Type", "application/x-www-form-urlencoded")
                .header(KEY, "form");
        HttpResponse<String> first = send(form.apply("h%C3%A4t"));
        assertThat(first.body()).startsWith("hät ");
        assertReplays(first, send(form.apply("h%C3%A4t")));
        assertProblem(send(form.apply("cap")), 422);

        HttpResponse<String> uploaded = send(upload("one", "photo"));
        assertThat(uploaded.body()).startsWith("photo ");
        assertReplays(uploaded, send(upload("two", "photo")));
        assertProblem(send(upload("one", "video")), 422);

        HttpRequest.Builder events = post("/pay/events", "").header(KEY, "events");
        HttpResponse<String> streamed = send(events);
        assertThat(streamed.body()).containsSubsequence("data:", "receipt", "data:", "number");
        assertReplays(streamed, send(events));
    }

    @Test
    void streamThatTheServerCompressedIsReplayedInAFormThatTheClientCanRead() {
        HttpRequest.Builder request = post("/pay/events?apart=50", "").header(KEY, "compressed");
        HttpResponse<String> first = send(request.copy().header("Accept-Encoding", "gzip"));
        assertThat(header(first, "Content-Encoding")).isEqualTo("gzip");
        HttpResponse<String> repeat = send(request);
        assertThat(repeat.body()).containsSubsequence("data:", "receipt", "data:", "number");
        assertThat(header(repeat, "Content-Encoding")).isEmpty();
    }

    @Test
    void annotatedControllerGivesNoVisitorTheCookieOfAnother() {
        assertThat(header(send(post("/carts?id=1", "")), "Set-Cookie")).isEqualTo("cart=secret");
        HttpResponse<String> repeat = send(post("/carts?id=1", ""));
        assertThat(repeat.body()).isEqualTo("opened");
        assertThat(header(repeat, "Set-Cookie")).isEmpty();
    }

    @Test
    void ruleSaysWhichRequestsHaveKeys() {
        for (HttpRequest.Builder unkeyed : List.of(
                post("/pay/now", HAT),
                post("/pay/excluded", HAT).header(KEY, "excluded"),
                put("/pay/now").header(KEY, "put"))) {
            assertThat(send(unkeyed).body())
                    .contains("number")
                    .isNotEqualTo(send(unkeyed).body());
        }
        assertProblem(send(put("/strict/now")), 400);
        assertProblem(send(put("/strict/now").header(KEY, "k".repeat(1025))), 400);
        assertProblem(send(put("/strict/now").header(KEY, "a").header(KEY, "b")), 400);
    }

    @Test
    void bodiesOverTheLimitAreRefusedWithTheApplicationsOwnAnswerOrNotReplayed() {
        HttpResponse<String> tooLarge =
                send(post("/strict/now", " ".repeat(1024) + HAT).header(KEY, "large-request"));
        assertThat(tooLarge.statusCode()).isEqualTo(413);
        assertThat(tooLarge.body()).isEqualTo("Upload it first, and send its id");

        HttpRequest.Builder large = post("/strict/large", "").header(KEY, "large-answer");
        assertThat(send(large).body()).hasSize(2000);
        await().until(() -> send(large).body().contains("its answer was not kept"));
    }

    @Test
    void answerIsForgottenAfterTheWindowAndAnUnextendedKeyAfterTheTimeout() {
        HttpRequest.Builder request = put("/strict/now").header(KEY, "window");
        String first = send(request).body();
        HttpRequest.Builder stuck = post("/strict/later?id=stuck", "").header(KEY, "stuck");
        CompletableFuture<?> firstTry = sendAsync(stuck);
        work.started("stuck").join();

        EmbeddedServer.named(server).advance(ofMinutes(2));
        assertThat(send(request).body()).isEqualTo(first);
        CompletableFuture<String> firstWork = work.ends.put("stuck", completedFuture("second try"));
        assertThat(send(stuck).body()).isEqualTo("second try");
        firstWork.complete("first try");
        firstTry.join();

        EmbeddedServer.named(server).advance(ofMinutes(9));
        assertThat(send(request).body()).contains("number").isNotEqualTo(first);
    }

    @Test
    void annotatedControllerReplaysAnEntityAndChecksTheBodyButNotTheHeaders() {
        BiFunction<String, String, HttpResponse<String>> pay = (trace, body) ->
                send(as("ann", post("/receipts", body)).header(KEY, "entity").header("Trace", trace));
        HttpResponse<String> first = pay.apply("1", HAT);
        HttpResponse<String> repeat = pay.apply("2", HAT);
        assertThat(repeat.statusCode()).isEqualTo(201);
        assertThat(repeat.body()).isEqualTo(first.body());
        assertThat(header(repeat, "Location")).isEqualTo(header(first, "Location"));
        assertProblem(pay.apply("3", HAT.replace("hat", "cap")), 422);
    }

    static void assertProblem(HttpResponse<String> response, int status) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(header(response, "Content-Type")).startsWith("application/problem+json");
        assertThat(response.body()).contains("\"status\":" + status, "\"detail\":");
    }

    static void assertReplays(HttpResponse<String> first, HttpResponse<String> repeat) {
        assertThat(repeat.body()).isEqualTo(first.body());
        assertThat(repeat.statusCode()).isEqualTo(first.statusCode());
        assertThat(header(repeat, "Idempotent-Replayed")).isEqualTo("true");
        for (String name : List.of("Content-Type", "Location", "X-Content-Type-Options")) {
            assertThat(repeat.headers().allValues(name))
                    .as(name)
                    .isEqualTo(first.headers().allValues(name));
        }
    }

    private HttpRequest.Builder upload(String boundary, String content) {
        String body =
                "--%1$s\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n%2$s\r\n--%1$s--\r\n";
        return post("/pay/upload", body.formatted(boundary, content))
                .setHeader("Content-Type", "multipart/form-data; boundary=" + boundary)
                .header(KEY, "upload");
    }

    HttpRequest.Builder get(String path) {
        String port = context.getEnvironment().getProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(PATIENCE);
    }

    HttpRequest.Builder post(String path, String body) {
        return get(path).header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private HttpRequest.Builder put(String path) {
        return post(path, HAT).PUT(HttpRequest.BodyPublishers.ofString(HAT));
    }

    private static HttpRequest.Builder as(String user, HttpRequest.Builder request) {
        return request.header("Authorization", basic(user, "secret"));
    }

    private static HttpRequest.Builder from(String address, HttpRequest.Builder request) {
        return request.header("X-Forwarded-For", address);
    }

    private static String basic(String user, String password) {
        return "Basic " + HttpHeaders.encodeBasicAuth(user, password, UTF_8);
    }

    private static String header(HttpResponse<?> response, String name) {
        return String.join(", ", response.headers().allValues(name));
    }

    private List<Integer> statuses(int count, HttpRequest.Builder request) {
        return IntStream.range(0, count)
                .mapToObj(i -> send(request).statusCode())
                .toList();
    }

    HttpResponse<String> send(HttpRequest.Builder request) {
        return sendAsync(request).join();
    }

    CompletableFuture<HttpResponse<String>> sendAsync(HttpRequest.Builder request) {
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
