package dev.baton.spring;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.baton.Baton;
import dev.baton.embedded.EmbeddedServer;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PermanentFailureException;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Timeout(120)
@SuppressWarnings("try") // An application often only has to be running.
class QueueListenerTest {
    private static final Duration PATIENCE = ofSeconds(60);

    private final String serverName = UUID.randomUUID().toString();
    private final EmbeddedServer server = EmbeddedServer.named(serverName);

    @AutoClose
    private final Baton client = server.builder().connect();

    record Export(String month) {}

    record Link(String url) {}

    static class Exports {
        @QueueListener(value = "exports", concurrency = "8", groupConcurrency = "1", groupPace = "10/s", timeout = "5m")
        Link export(Delivery<Export> delivery) {
            delivery.reportProgress(50, "adding up");
            return new Link("/exports/" + delivery.payload().month() + ".csv");
        }
    }

    @Test
    void theSenderGetsProgressAndTheReturnValue() {
        try (ConfigurableApplicationContext application = start(Exports.class)) {
            BatonQueues queues = application.getBean(BatonQueues.class);
            WorkQueue<Export> exports = queues.queue("exports", Export.class);
            Message<Export> january = Message.of(new Export("january")).withGroup("acme");
            String id =
                    exports.offer(january.withResultKeptFor(ofHours(1))).id().orElseThrow();
            MessageStatus status = exports.awaitResult(id, ofMinutes(1)).orElseThrow();
            Link link = status.result(queues.codec(Link.class)).orElseThrow();

            assertThat(link).isEqualTo(new Link("/exports/january.csv"));
            assertThat(status.progress().orElseThrow().note()).isEqualTo("adding up");
        }
    }

    static class Results {
        @QueueListener("future")
        CompletableFuture<Integer> future(String text) {
            return CompletableFuture.supplyAsync(text::length);
        }

        @QueueListener("mono")
        Mono<Link> mono(String text) {
            return Mono.just(new Link(text));
        }

        @QueueListener("flux")
        Flux<String> flux(String text) {
            return Flux.just(text, text);
        }

        @QueueListener("untyped")
        CompletableFuture<?> untyped(String text) {
            return CompletableFuture.completedFuture(text);
        }

        @QueueListener("null")
        String nothing(String text) {
            return null;
        }

        @QueueListener("huge")
        String huge(String text) {
            return text.repeat(1 << 20);
        }
    }

    @Test
    void everyKindOfReturnEndsItsMessage() {
        try (ConfigurableApplicationContext unused = start(Results.class)) {
            assertThat(outcome("future", "abc").result()).contains("3");
            assertThat(outcome("mono", "abc").result()).contains("{\"url\":\"abc\"}");
            assertThat(Stream.of("flux", "untyped", "null").map(name -> outcome(name, "abc")))
                    .allMatch(status -> status.state() == MessageStatus.State.SUCCEEDED
                            && status.result().isEmpty());
            assertThat(outcome("huge", "abc").error().orElseThrow()).contains("its result cannot be stored");
            assertThat(queue("huge").deadLetters(0, 1).get(0).attempt()).isOne();
        }
    }

    static class Failing {
        @QueueListener(value = "slow", timeout = "${slow.timeout}", maxAttempts = "1")
        String swallowsItsInterrupt(String text) {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return "half done";
        }

        @QueueListener("hopeless")
        CompletableFuture<Void> hopeless(String text) {
            return CompletableFuture.failedFuture(new PermanentFailureException("no such user"));
        }
    }

    @Test
    void aTimeoutFailsTheAttemptAndAFinalFailureIsNotRetried() {
        try (ConfigurableApplicationContext unused = start(Failing.class, "slow.timeout=200ms")) {
            assertThat(outcome("slow", "x").error().orElseThrow()).contains("timeout");
            assertThat(outcome("hopeless", "x").error().orElseThrow()).contains("no such user");
            assertThat(queue("hopeless").deadLetters(0, 1).get(0).attempt()).isOne();
        }
    }

    /** Has a listener with each attribute from a property. */
    static class Configured {
        final List<String> seen = new CopyOnWriteArrayList<>();

        @QueueListener(
                value = "jobs",
                concurrency = "4",
                timeout = "${timeout:}",
                maxAttempts = "${attempts:}",
                firstBackoff = "${backoff:1s}",
                groupConcurrency = "${cap:}",
                storeLimits = "${store:false}",
                pace = "${pace:}",
                groupPace = "${group-pace:}")
        String handle(Delivery<String> delivery) {
            boolean isNew = !seen.contains(delivery.payload());
            seen.add(delivery.payload());
            if (isNew && delivery.payload().equals("fails")) {
                throw new IllegalStateException("not yet");
            } else if (isNew && delivery.payload().equals("defers")) {
                delivery.defer(ofMinutes(2));
            }
            return "attempt " + delivery.attempt();
        }
    }

    @Test
    void aGroupStaysInOrderThroughARetryAndADeferral() {
        send("acme", "fails");
        queue("jobs").offer(Message.of("defers").withId("d").withGroup("acme").withResultKeptFor(ofHours(1)));
        send("acme", "last");
        try (ConfigurableApplicationContext application = start(Configured.class, "cap=1", "backoff=2m")) {
            List<String> seen = application.getBean(Configured.class).seen;
            server.advance(ofSeconds(20));
            assertThat(seen).containsExactly("fails");
            server.advance(ofMinutes(4));
            assertThat(seen).containsExactly("fails", "fails", "defers", "defers", "last");
            assertThat(queue("jobs").status("d").flatMap(MessageStatus::result)).contains("attempt 1");
        }
    }

    @Test
    void eachGroupHasItsOwnPace() {
        send("acme", "a1", "a2");
        send("globex", "g1");
        try (ConfigurableApplicationContext application =
                start(Configured.class, "cap=1", "group-pace=1 per 2m, 100/h")) {
            List<String> seen = application.getBean(Configured.class).seen;
            server.awaitIdle();
            assertThat(seen).containsExactlyInAnyOrder("a1", "g1");
            server.advance(ofMinutes(3));
            assertThat(seen).endsWith("a2").hasSize(3);
        }
    }

    @Test
    void theWholeQueueHasOnePace() {
        send("acme", "a1");
        send("globex", "g1");
        try (ConfigurableApplicationContext application = start(Configured.class, "pace=1 per 1h")) {
            server.advance(ofSeconds(10));
            assertThat(application.getBean(Configured.class).seen).containsExactly("a1");
        }
    }

    @Test
    void aStoredCapHoldsUntilAListenerReplacesIt() {
        client.queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withGroupConcurrency(1))
                .storeLimits();
        start(Configured.class, "cap=2").close();
        assertThat(inFlightAtOnce("acme")).isOne();
        start(Configured.class, "cap=2", "store=true").close();
        assertThat(inFlightAtOnce("globex")).isEqualTo(2);
    }

    @Test
    void limitsAreStoredOnceTheServerIsBack() {
        client.queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withGroupConcurrency(1))
                .storeLimits();
        queue("jobs").send("first");
        server.setFailing(true);
        try (ConfigurableApplicationContext application =
                start(Configured.class, "cap=2", "store=true", "baton.start-while-down=true")) {
            server.setFailing(false);
            server.advance(ofMinutes(1));
            assertThat(application.getBean(Configured.class).seen).containsExactly("first");
        }
        assertThat(inFlightAtOnce("acme")).isEqualTo(2);
    }

    static class Reports {
        final List<String> written = new CopyOnWriteArrayList<>();

        @QueueListener(
                value = "reports",
                schedules = @Recurring(name = "daily", cron = "0 6 * * *", zone = "Europe/Berlin", payload = "sales"))
        void write(String kind) {
            written.add(kind);
        }
    }

    @Test
    void aScheduleRunsWhileItsApplicationDoes() {
        try (ConfigurableApplicationContext unused = start(Reports.class)) {
            server.advance(ofSeconds(1));
            assertThat(schedule("reports").description()).contains("0 6 * * * in Europe/Berlin");
            assertThat(schedule("reports").isRunning()).isTrue();
        }
        server.advance(ofMinutes(2));
        assertThat(schedule("reports").isRunning()).isFalse();
    }

    /** Has a schedule with each attribute from a property. */
    static class Scheduled {
        final List<String> seen = new CopyOnWriteArrayList<>();

        @QueueListener(
                value = "ticks",
                schedules =
                        @Recurring(
                                name = "pulse",
                                cron = "${cron:}",
                                zone = "${zone:}",
                                every = "${every:}",
                                payload = "{\"month\": ${month:\"may\"}}",
                                group = "acme",
                                overlap = "${overlap:false}",
                                skipMissedTicks = "${skip:false}"))
        void handle(Delivery<Export> delivery) {
            seen.add(delivery.group().orElseThrow() + " " + delivery.payload().month());
        }
    }

    @Test
    void twoInstancesShareEachTick() {
        try (ConfigurableApplicationContext one = start(Scheduled.class, "every=2m", "skip=true");
                ConfigurableApplicationContext other = start(Scheduled.class, "every=2m", "skip=true")) {
            server.advance(ofSeconds(1));
            Instant tick = schedule("ticks").nextTick().orElseThrow();
            server.advance(Duration.between(server.clock().instant(), tick.plusSeconds(30)));
            List<List<String>> seen = List.of(one.getBean(Scheduled.class).seen, other.getBean(Scheduled.class).seen);
            seen.forEach(List::clear);
            server.advance(ofMinutes(2));
            assertThat(seen.stream().flatMap(List::stream)).containsExactly("acme may");
            assertThat(schedule("ticks").skipsMissedTicks()).isTrue();
        }
    }

    @Test
    void ticksPileUpOnlyIfTheyMayOverlap() {
        queue("ticks").pause();
        try (ConfigurableApplicationContext unused = start(Scheduled.class, "every=10s")) {
            server.advance(ofSeconds(31));
            assertThat(queue("ticks").stats().ready()).isOne();
        }
        try (ConfigurableApplicationContext unused = start(Scheduled.class, "every=10s", "overlap=true")) {
            server.advance(ofSeconds(31));
            assertThat(queue("ticks").stats().ready()).isGreaterThanOrEqualTo(4);
        }
    }

    @Test
    void aDashTurnsAScheduleOff() {
        try (ConfigurableApplicationContext unused = start(Scheduled.class, "cron=-", "zone=Europe/Berlin")) {
            server.advance(ofSeconds(1));
            assertThat(queue("ticks").schedules(1).items()).isEmpty();
        }
    }

    static class UnreadableResult {
        @QueueListener("jobs")
        Object handle(String text) {
            return text;
        }
    }

    static class PlainFuture {
        @QueueListener("jobs")
        Future<String> handle(String text) {
            return CompletableFuture.completedFuture(text);
        }
    }

    static class Rivals {
        @QueueListener(
                value = "jobs",
                groupConcurrency = "1",
                schedules = @Recurring(name = "a", every = "1h", payload = "x"))
        void handle(String text) {}

        @QueueListener(
                value = "jobs",
                groupConcurrency = "${cap:}",
                groupPace = "${group-pace:}",
                schedules = {
                    @Recurring(name = "${name:b}", every = "1h", payload = "x"),
                    @Recurring(name = "c", every = "1h", payload = "x")
                })
        void handleToo(String text) {}
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(Configured.class, "timeout=soon", "its timeout, \"soon\""),
                arguments(Configured.class, "cap=0", "group concurrency"),
                arguments(Configured.class, "backoff=1h", "longer than the longest"),
                arguments(Configured.class, "group-pace=fast", "its groupPace"),
                arguments(Configured.class, "store=yes", "write true or false"),
                arguments(Configured.class, "store=true", "storeLimits needs"),
                arguments(Scheduled.class, "skip=true", "either cron or every"),
                arguments(Scheduled.class, "cron=@daily;every=1h", "either cron or every"),
                arguments(Scheduled.class, "cron=0 25 * * *", "not a cron expression"),
                arguments(Scheduled.class, "cron=@daily;zone=Mars", "its zone"),
                arguments(Scheduled.class, "every=1h;zone=UTC", "only for cron"),
                arguments(Scheduled.class, "every=1h;month=[", "cannot read the payload"),
                arguments(Scheduled.class, "every=1h;baton.max-payload-size=4B", "payload"),
                arguments(UnreadableResult.class, "", "cannot be kept as a result"),
                arguments(PlainFuture.class, "", "Return a CompletionStage"),
                arguments(Rivals.class, "cap=2", "groupConcurrency differs"),
                arguments(Rivals.class, "group-pace=1/s", "groupPace differs"),
                arguments(Rivals.class, "name=a", "also has a schedule \"a\""),
                arguments(Rivals.class, "name=c", "the same name"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeFailsTheStartAndNamesTheMethod(Class<?> bean, String properties, String reason) {
        assertThatThrownBy(() -> start(bean, ("logging.level.root=off;" + properties).split(";")))
                .hasStackTraceContaining("Baton's annotation on " + bean.getName() + ".handle")
                .hasStackTraceContaining(reason);
    }

    private ConfigurableApplicationContext start(Class<?> bean, String... properties) {
        return Contexts.application(Contexts.jacksonAutoConfiguration(), bean)
                .properties("baton.uri=embedded:" + serverName)
                .properties(properties)
                .run();
    }

    private WorkQueue<String> queue(String name) {
        return client.queue(name, PayloadCodec.utf8());
    }

    private ScheduleStatus schedule(String queue) {
        return queue(queue).schedules(1).items().get(0);
    }

    private void send(String group, String... payloads) {
        for (String payload : payloads) {
            queue("jobs").offer(Message.of(payload).withGroup(group));
        }
    }

    private int inFlightAtOnce(String group) {
        send(group, "1", "2", "3");
        int taken = 0;
        while (queue("jobs").poll().isPresent()) {
            taken++;
        }
        queue("jobs").group(group).cancel();
        return taken;
    }

    private MessageStatus outcome(String name, String payload) {
        String id = queue(name)
                .offer(Message.of(payload).withResultKeptFor(ofHours(1)))
                .id()
                .orElseThrow();
        return queue(name).awaitResult(id, PATIENCE).orElseThrow();
    }
}
