package dev.baton.cdi.cases;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.ConfigurationException;
import dev.baton.UnavailableException;
import dev.baton.cdi.Idempotent;
import dev.baton.counter.KeyReusedException;
import dev.baton.guard.InvalidKeyException;
import dev.baton.guard.KeyInUseException;
import dev.baton.guard.LimitDeniedException;
import dev.baton.guard.Plans;
import dev.baton.guard.ResultNotStoredException;
import dev.baton.guard.http.Refusal;
import dev.baton.guard.http.RefusalAnswers;
import dev.baton.limit.Limit;
import dev.baton.lock.DistributedLock;
import dev.baton.queue.QueueFullException;
import io.vertx.core.Context;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.inject.Named;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.Principal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What Jakarta REST does on every server. Its settings are in {@code rest.properties}. */
public abstract class RestCases {
    public static final List<Class<?>> BEANS = List.of(Choices.class, UserPlans.class, Till.class);
    public static final List<Class<?>> COMPONENTS =
            List.of(Resource.class, SignIn.class, FullQueues.class, OtherFailures.class);

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Path("/rest")
    public static class Resource {
        /** On Quarkus it runs on the event loop. */
        @GET
        @Path("/{rule}/{any}")
        public CompletionStage<String> read() {
            return CompletableFuture.completedFuture("ok");
        }

        @POST
        @Path("/receipt/{id}")
        public String receipt(@PathParam("id") String id) {
            return bean(Till.class).receipt(id);
        }

        @POST
        @Path("/rollback/{cause}")
        public String rollback(@PathParam("cause") String cause) {
            DistributedLock lock = bean(Baton.class).lock("till:" + cause);
            return lock.callLocked(
                    ofSeconds(30),
                    lease -> bean(Till.class).book(() -> {
                        if (cause.contains("lost")) {
                            var unused = lock.async().forceRelease();
                            await().pollInSameThread().until(() -> !lease.isHeld());
                        }
                        if (cause.contains("own")) {
                            throw new ConfigurationException("secret");
                        }
                    }));
        }

        @POST
        @Path("/{rule}/{any}")
        public String write(@PathParam("rule") String rule, @PathParam("any") String any) {
            if (!rule.equals("throw")) {
                return "ok";
            }
            Baton baton = bean(Baton.class);
            throw switch (any) {
                case "invalid" -> new InvalidKeyException("secret");
                case "running" -> new KeyInUseException("secret");
                case "unstored" -> new ResultNotStoredException("secret");
                case "reused" -> new KeyReusedException("secret");
                case "down" -> new UnavailableException("secret", null);
                case "full" -> new QueueFullException("secret");
                case "denied" ->
                    new LimitDeniedException(
                            "secret", baton.limiter("none", Limit.parse("0/h")).tryAcquire("a"));
                default -> new ConfigurationException("secret");
            };
        }
    }

    /** Its name keeps Quarkus from removing it. */
    @Named
    @ApplicationScoped
    public static class Till {
        private final AtomicInteger receipts = new AtomicInteger();

        @Idempotent(key = "{id}")
        public String receipt(String id) {
            return "receipt " + receipts.incrementAndGet();
        }

        @Transactional
        public String book(Runnable work) {
            work.run();
            return "booked";
        }
    }

    @Provider
    @Priority(Priorities.AUTHENTICATION)
    public static class SignIn implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            String user = request.getHeaderString("X-User");
            if (user != null) {
                Principal principal = () -> user;
                request.setSecurityContext((SecurityContext) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {SecurityContext.class},
                        (proxy, method, arguments) -> method.getName().equals("getUserPrincipal") ? principal : null));
            }
            if (String.valueOf(request.getHeaderString("X-Key")).startsWith("wrong")) {
                request.abortWith(Response.status(401).build());
            }
        }
    }

    @Provider
    public static class FullQueues implements ExceptionMapper<QueueFullException> {
        @Override
        public Response toResponse(QueueFullException failure) {
            return Response.status(507).build();
        }
    }

    @Provider
    public static class OtherFailures implements ExceptionMapper<BatonException> {
        @Override
        public Response toResponse(BatonException failure) {
            return Response.status(501).build();
        }
    }

    @RequestScoped
    @Named("userPlans")
    public static class UserPlans implements Plans<String> {
        @Override
        public List<Limit> limitsFor(String user) {
            assertThat(Context.isOnEventLoopThread()).isFalse();
            return user.equals("gold") ? List.of(Limit.parse("3/h")) : List.of();
        }
    }

    @ApplicationScoped
    public static class Choices {
        @Produces
        @Named
        Plans<ContainerRequestContext> requestPlans() {
            return request -> switch (request.getHeaderString("X-Plan")) {
                case "down" -> throw new UnavailableException("secret", null);
                case "broken" -> throw new ConfigurationException("secret");
                default -> List.of(Limit.parse(request.getHeaderString("X-Plan")));
            };
        }

        @Produces
        RefusalAnswers answers() {
            return refusal -> refusal.reason() == Refusal.Reason.KEY_REUSED
                    ? refusal.problem().withBody("text/plain", "Take a new key")
                    : refusal.problem();
        }
    }

    protected abstract URI server();

    @Test
    void addressIsLimitedOnItsPathsAndMethods() {
        HttpResponse<String> first = ask("GET", "/open/a");
        assertThat(first.body()).isEqualTo("ok");
        assertThat(first.headers().allValues("RateLimit-Policy")).containsExactly("\"2-per-1h\";q=2;w=3600");
        assertThat(first.headers().allValues("RateLimit")).containsExactly("\"2-per-1h\";r=1;t=1800");
        assertThat(ask("GET", "/open/no/such/resource").statusCode()).isEqualTo(404);

        HttpResponse<String> denied = ask("GET", "/open/a");
        assertThat(denied.statusCode()).isEqualTo(429);
        assertThat(denied.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(denied.headers().firstValueAsLong("Retry-After").orElseThrow())
                .isBetween(1L, 1800L);
        assertThat(denied.headers().allValues("RateLimit"))
                .singleElement()
                .asString()
                .contains(";r=0;");
        assertThat(denied.body()).startsWith("{\"type\":\"about:blank\",\"title\":\"Too Many Requests\"");

        assertThat(List.of("/open;v=1/a", "/%6Fpen/a", "/open/a/"))
                .allSatisfy(spelling ->
                        assertThat(ask("GET", spelling).statusCode()).isEqualTo(429));
        assertThat(ask("GET", "/open/free").statusCode()).isEqualTo(200);
        assertThat(ask("POST", "/open/a").statusCode()).isEqualTo(200);
        assertThat(bean(Baton.class)
                        .limiter("open", Limit.parse("2/h"))
                        .peek("address:127.0.0.1")
                        .allowed())
                .isFalse();
    }

    @Test
    void userWhomAFilterSignsInHasTheLimitsOfTheirPlan() {
        assertThat(statuses(2, "POST", "/user/a", "X-User", "ann")).containsExactly(200, 429);
        assertThat(statuses(4, "GET", "/user/a", "X-User", "gold")).containsExactly(200, 200, 200, 429);
        assertThat(statuses(2, "GET", "/user/a")).containsExactly(200, 429);
    }

    @Test
    void addressPaysForTheKeysThatAreRejected() {
        assertThat(ask("GET", "/key/a", "X-Key", "right").statusCode()).isEqualTo(200);
        assertThat(IntStream.range(0, 3)
                        .map(i -> ask("GET", "/key/a", "X-Key", "wrong" + i).statusCode()))
                .containsExactly(401, 401, 429);
        assertThat(statuses(2, "POST", "/key/a", "X-Key", "right")).containsExactly(200, 429);
    }

    @Test
    void planMayComeFromTheRequestAndAFailureLetsNothingThrough() {
        assertThat(statuses(3, "GET", "/planned/a", "X-Plan", "2/h")).containsExactly(200, 200, 429);
        assertThat(ask("GET", "/planned/a", "X-Plan", "down").statusCode()).isEqualTo(503);
        assertThat(ask("GET", "/planned/a", "X-Plan", "broken").statusCode()).isEqualTo(501);
        assertThat(statuses(1, "OPTIONS", "/planned/a", "X-Plan", "0/h")).containsExactly(429);
        assertThat(statuses(
                        1,
                        "OPTIONS",
                        "/planned/a",
                        "X-Plan",
                        "0/h",
                        "Origin",
                        "null",
                        "Access-Control-Request-Method",
                        "GET"))
                .containsExactly(200);
    }

    @Test
    void refusalsAreProblemDetailsThatNameNothing() {
        assertThat(List.of("invalid", "running", "unstored", "denied", "down"))
                .map(kind -> ask("POST", "/throw/" + kind))
                .allSatisfy(answer ->
                        assertThat(answer.body()).contains("about:blank").doesNotContain("secret"))
                .map(HttpResponse::statusCode)
                .containsExactly(400, 409, 409, 429, 503);
    }

    @Test
    void applicationsOwnAnswersAndMappersComeFirst() {
        assertThat(ask("POST", "/throw/reused").body()).isEqualTo("Take a new key");
        assertThat(ask("POST", "/throw/full").statusCode()).isEqualTo(507);
        assertThat(ask("POST", "/throw/other").statusCode()).isEqualTo(501);
    }

    @Test
    void visitorDoesNotGetTheResultOfWorkWithNoUser() {
        bean(Till.class).receipt("job");

        assertThat(ask("POST", "/receipt/job").statusCode()).isEqualTo(422);
    }

    @Test
    void visitorsAndUsersWhomAFilterSignsInHaveTheirOwnResults() {
        Supplier<List<String>> receipts = () -> List.of(
                ask("POST", "/receipt/a").body(),
                ask("POST", "/receipt/a", "X-User", "ann").body(),
                ask("POST", "/receipt/a", "X-User", "bob").body());

        assertThat(receipts.get()).doesNotHaveDuplicates().isEqualTo(receipts.get());
    }

    @Test
    void commitThatALostLeaseStopsIsARefusal() {
        HttpResponse<String> answer = ask("POST", "/rollback/lost");
        assertThat(answer.statusCode()).isEqualTo(409);
        assertThat(answer.body()).contains("lost its hold");
        assertThat(ask("POST", "/rollback/lost-and-own").statusCode()).isEqualTo(501);
    }

    private static <T> T bean(Class<T> type) {
        return CDI.current().select(type).get();
    }

    private List<Integer> statuses(int times, String method, String path, String... headers) {
        return IntStream.range(0, times)
                .mapToObj(i -> ask(method, path, headers).statusCode())
                .toList();
    }

    protected HttpResponse<String> ask(String method, String path, String... headers) {
        return send(method, "/rest" + path, headers).join();
    }

    protected CompletableFuture<HttpResponse<String>> send(String method, String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(server().resolve(path))
                .timeout(ofSeconds(30))
                .method(method, HttpRequest.BodyPublishers.noBody());
        return HTTP.sendAsync(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
