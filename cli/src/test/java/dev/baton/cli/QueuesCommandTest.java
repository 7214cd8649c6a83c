package dev.baton.cli;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.ObjectArrays;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.queue.WorkerStatus;
import dev.baton.spi.Endpoint;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.net.ConnectException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class QueuesCommandTest {
    @AutoClose
    private static final Deployment SERVER = Deployment.start(Endpoint.Topology.STANDALONE);

    private final String prefix = "p" + UUID.randomUUID();

    @AutoClose
    private final Baton baton =
            Baton.builder().uri(SERVER.uri()).backend("jedis").keyPrefix(prefix).connect();

    private final WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8());

    @Test
    void aStuckMessageIsShownWithItsWorkerAndStart() {
        CompletableFuture<Instant> started = new CompletableFuture<>();
        CountDownLatch released = new CountDownLatch(1);
        mail.offer(Message.of("hello").withId("stuck"));
        mail.work(WorkerOptions.defaults().withConcurrency(3), delivery -> {
            started.complete(delivery.deliveredAt());
            released.await();
        });
        Instant start = started.join();
        Eventually.expect("the worker is listed", () -> !mail.workers(1).items().isEmpty());
        WorkerStatus worker = mail.workers(1).items().get(0);

        assertThat(json("messages", "mail", "--state", "in-flight").columns("id", "worker", "process", "startedAt"))
                .containsExactly("stuck " + worker.id() + " " + worker.process() + " " + start);
        assertThat(json("running", "mail").columns("id", "process", "startedAt"))
                .containsExactly("stuck " + worker.process() + " " + start);
        Run workers = json("workers", "mail");
        assertThat(workers.columns("id", "host", "concurrency"))
                .containsExactly(worker.id() + " " + worker.host() + " 3");
        assertThat(Instant.parse(workers.columns("lastHeard").get(0))).isAfterOrEqualTo(worker.lastHeard());
        assertThat(json("cancel", "mail", "stuck", "-y").err()).contains("in flight");
        released.countDown();
    }

    @Test
    void aWorkerThatWasKilledIsShownAsSilentAndNotCounted() {
        // What its last heartbeat, 20 seconds ago, has left.
        String key = prefix + ":v1:queue:{mail}:workers";
        Instant heard = mail.stats().readAt().minusSeconds(20).truncatedTo(ChronoUnit.MILLIS);
        Server server = SERVER.primary(key);
        server.command("HSET", key, "killed", heard.toEpochMilli() + " " + heard.toEpochMilli() + " 4 7@gone");
        server.command("ZADD", key + "-names", "0", "killed");
        server.command(
                "ZADD", key + "-ends", Long.toString(heard.plus(ofHours(1)).toEpochMilli()), "killed");

        assertThat(json("workers", "mail").columns("process", "lastHeard", "live"))
                .containsExactly("7@gone " + heard + " false");
        assertThat(json("show", "mail").columns("workers")).containsExactly("0");
    }

    @Test
    void retriesAreListedApartFromDelays() {
        mail.offer(Message.of("a").withId("failed"));
        mail.poll().orElseThrow().retryAfter(ofHours(1), "busy");
        mail.offer(Message.of("b").withId("later").withDelay(ofHours(1)));
        mail.offer(Message.of("c").withId("now"));

        assertThat(json("messages", "mail", "--state", "retrying").columns("id", "state", "error"))
                .containsExactly("failed retrying busy");
        assertThat(json("messages", "mail", "--state", "delayed").columns("id", "state"))
                .containsExactly("later delayed");
        assertThat(json("messages", "mail", "--state", "READY").columns("id")).containsExactly("now");
        assertThat(json("cancel", "mail", "later", "-y").columns("cancelled")).containsExactly("1");
        assertThat(json("message", "mail", "later").code()).isOne();
    }

    @Test
    void everyDeadLetterOfOneCauseIsRedrivenAndNoOther() {
        kill(400, i -> Message.of("n" + i).withGroup(i % 4 < 2 ? "acme" : "globex"));

        assertThat(allPages("payload", "dead", "mail", "--error", "ConnectException", "--max", "70"))
                .hasSize(200)
                .doesNotHaveDuplicates();
        assertThat(json("redrive", "mail", "--error", "ConnectException", "-y").columns("redriven"))
                .containsExactly("200");
        assertThat(json("purge", "mail", "--group", "acme", "--error", "no such user", "-y")
                        .columns("purged"))
                .containsExactly("100");
        assertThat(json("purge", "mail", "--payload", "n399", "-y").columns("purged"))
                .containsExactly("1");
        assertThat(json("show", "mail").columns("ready", "dead")).containsExactly("200 99");
    }

    @Test
    void deadLettersAreGroupedByCauseAndOneCauseIsRedriven() {
        kill(401, i -> Message.of("n" + i));

        Run causes = json("causes", "mail");
        assertThat(causes.columns("count", "exact", "reason", "root"))
                .containsExactly(
                        "201 true java.lang.IllegalStateException: not sent java.net.ConnectException",
                        "200 true java.lang.IllegalArgumentException: no such user # ");
        assertThat(json("causes", "mail", "--exact").out()).isEqualTo(causes.out());
        String second = causes.columns("cause").get(1);
        assertThat(json("dead", "mail", "--cause", second, "--max", "2").columns("payload", "cause"))
                .containsExactly("n1 " + second, "n3 " + second);
        assertThat(json("redrive", "mail", "--cause", second, "-y").columns("redriven"))
                .containsExactly("200");
        assertThat(json("causes", "mail").columns("count")).containsExactly("201");
    }

    @Test
    void severalMessagesAreChangedAndThoseThatCannotBeAreNamed() {
        kill(3, i -> Message.of("dead").withId("d" + i));
        mail.offer(Message.of("a").withId("failed"));
        mail.poll().orElseThrow().retryAfter(ofHours(1), "busy");
        List.of("a", "b", "c")
                .forEach(id -> mail.offer(Message.of(id).withId(id).withDelay(ofHours(1))));

        assertThat(json("run-now", "mail", "a", "b", "-y").columns("ready")).containsExactly("2");
        assertThat(json("run-now", "mail", "--retrying", "-y").columns("ready")).containsExactly("1");
        assertThat(json("messages", "mail", "--state", "delayed").columns("id")).containsExactly("c");
        Run purge = json("purge", "mail", "d0", "a", "gone", "-y");
        assertThat(purge.code()).isOne();
        assertThat(purge.out()).contains("\"purged\":1");
        assertThat(purge.err()).contains("\"a\" is not a dead letter; \"gone\" is not in the queue");
        assertThat(json("redrive", "mail", "d1", "d2", "-y").columns("redriven"))
                .containsExactly("2");
        assertThat(json("cancel", "mail", "b", "c", "-y").columns("cancelled")).containsExactly("2");
        assertThat(json("show", "mail").columns("ready", "delayed", "dead")).containsExactly("4 0 0");
    }

    @Test
    void throughputIsShownByIntervalAndInTheList() {
        kill(2, i -> Message.of("dead"));
        mail.send("done");
        mail.poll().orElseThrow().ack();

        Run intervals = json("throughput", "mail", "--last", "10m");
        assertThat(intervals.columns("completed")).hasSize(61).containsOnlyOnce("1");
        assertThat(intervals.columns("failed").stream()
                        .mapToInt(Integer::parseInt)
                        .sum())
                .isEqualTo(2);
        assertThat(json("list").columns("name", "completedPerMin", "failedPerMin"))
                .containsExactly("mail 1 2");
    }

    @Test
    void binaryAndHugePayloadsAreCutOnlyInATableOfManyWhichSaysSo() {
        byte[] binary = {0, (byte) 0xff, 'a'};
        baton.queue("mail", PayloadCodec.bytes()).offer(Message.of(binary).withId("binary"));
        mail.offer(Message.of("x".repeat(5000)).withId("huge"));

        assertThat(text("messages", "mail", "--state", "ready").out())
                .contains("binary, 3 bytes: 00 ff 61", "x... (cut, 5000 bytes in all)");
        assertThat(text("message", "mail", "huge").out()).contains("x".repeat(5000));
        assertThat(text("message", "mail", "binary").out()).contains("AP9h");
        assertThat(json("messages", "mail", "--state", "ready").columns("payloadBytes", "payloadBase64"))
                .containsExactly("3 AP9h", "5000 ");
    }

    @Test
    void severalQueuesOrGroupsArePausedAtOnce() {
        mail.send("a");
        baton.queue("sms", PayloadCodec.utf8()).send("b");

        assertThat(json("pause", "mail", "sms").columns("name", "paused")).containsExactly("mail true", "sms true");
        assertThat(json("pause", "mail", "--group", "a", "--group", "b").columns("group", "paused"))
                .containsExactly("a true", "b true");
        assertThat(json("resume", "mail", "sms").columns("paused")).containsExactly("false", "false");
    }

    @Test
    void largeDeadLettersComeInFullPages() {
        kill(40, i -> Message.of("x".repeat(20_000)).withId("m" + i));

        assertThat(json("dead", "mail").columns("id")).hasSize(20);
        assertThat(json("dead", "mail", "--skip", "20").columns("id")).hasSize(20);
        assertThat(allPages("id", "dead", "mail")).hasSize(40).doesNotHaveDuplicates();
        assertThat(text("dead", "mail").err()).contains("--after=");
    }

    @Test
    void aStackIsPrintedInLinesThatCannotSteerATerminal() {
        String id = mail.send("hello");
        mail.poll().orElseThrow().deadLetter(new IllegalStateException("\u001b[2J", new ConnectException("refused")));

        assertThat(text("dead", "mail").out()).doesNotContain("Caused by");
        assertThat(List.of(text("dead", "mail", "--stack"), text("message", "mail", id)))
                .allSatisfy(run -> assertThat(run.out())
                        .contains("\n  Caused by: java.net.ConnectException: refused")
                        .doesNotContain("\u001b"));
        assertThat(json("dead", "mail").columns("stack").get(0)).contains("\nCaused by");
    }

    @Test
    void aQueueAndAGroupArePausedAndResumed() {
        mail.offerAll(
                List.of(Message.of("1").withGroup("-a b'"), Message.of("2").withGroup("globex")));

        assertThat(json("pause", "mail").columns("paused")).containsExactly("true");
        assertThat(mail.poll()).isEmpty();
        assertThat(json("pause", "mail", "--group=-a b'").columns("paused")).containsExactly("true");
        assertThat(json("resume", "mail").columns("paused")).containsExactly("false");
        assertThat(mail.pollBatch(2, Duration.ZERO))
                .extracting(Delivery::payload)
                .containsExactly("2");
        assertThat(allPages("group", "groups", "mail", "--max", "1")).containsExactly("-a b'", "globex");
        assertThat(json("show", "mail", "--group", "globex").columns("ready", "inFlight"))
                .containsExactly("0 1");
        assertThat(json("resume", "mail", "--group=-a b'").columns("ready", "paused"))
                .containsExactly("1 false");
        assertThat(json("cancel", "mail", "--group=-a b'", "-y").columns("cancelled"))
                .containsExactly("1");
        assertThat(mail.poll()).isEmpty();
    }

    @Test
    void anEmptyQueueShowsItsNextTickAndAnUnusedNameSaysSo() {
        Schedule yearly = Schedule.fixedRate(ofDays(365));
        mail.repeat("digest", yearly, Message.of("send"));
        Eventually.expect(
                "the schedule is stored",
                () -> mail.schedules(1).items().stream()
                        .anyMatch(each -> each.nextTick().isPresent()));
        Instant tick = yearly.next(Instant.now()).orElseThrow();

        assertThat(json("show", "mail").columns("ready", "nextTick")).containsExactly("0 " + tick);
        assertThat(json("schedules", "mail").columns("name", "running", "nextTick"))
                .containsExactly("digest true " + tick);
        assertThat(json("unschedule", "mail", "digest", "-y").code()).isZero();
        assertThat(json("unschedule", "mail", "digest", "-y").code()).isOne();
        assertThat(List.of(text("show", "mial"), text("pause", "mial")))
                .allSatisfy(run -> assertThat(run.err()).contains("Nothing is stored for queue \"mial\""));
    }

    @Test
    void aResultAndABatchAreShown() {
        MessageBatch<String> batch = mail.batch("news");
        batch.open(Message.of("done"));
        mail.offer(Message.of("a").withId("a").withBatch("news").withResultKeptFor(ofHours(1)));
        mail.offer(Message.of("b").withBatch("news"));
        batch.seal();
        Delivery<String> first = mail.poll().orElseThrow();
        first.reportProgress(40, "rendering");

        assertThat(json("result", "mail", "a").columns("state", "percent", "note"))
                .containsExactly("pending 40 rendering");
        first.ackWith("sent");
        assertThat(json("result", "mail", "a", "--wait", "1m").columns("state", "result"))
                .containsExactly("succeeded sent");
        assertThat(json("batches", "mail").columns("name", "pending")).containsExactly("news 1");
        assertThat(json("batch", "mail", "news").columns("state", "pending", "succeeded"))
                .containsExactly("sealed 1 1");
        mail.poll().orElseThrow().deadLetter("no");
        assertThat(json("dead", "mail", "--batch", "news").columns("payload")).containsExactly("b");
        assertThat(json("dead", "mail", "--batch", "other").columns("payload")).isEmpty();
        assertThat(json("result", "mail", "b").code()).isOne();
        assertThat(json("batch", "mail", "other").code()).isOne();
    }

    @Test
    void mistakesAreRefusedAndChangeNothing() {
        kill(1, i -> Message.of("kept").withId("kept"));
        assertThat(List.of(
                        json("purge", "mail", "--error", "", "-y"),
                        json("redrive", "mail", "kept", "--group", "acme", "-y"),
                        json("cancel", "mail", "-y"),
                        json("purge", "mail", "", "-y"),
                        json("purge", "mail", "kept", "", "-y"),
                        json("purge", "mail", "--cause", "timeout", "-y"),
                        json("run-now", "mail", "-y"),
                        json("pause", "mail", "other", "--group", "acme"),
                        json("throughput", "mail", "--last", "2h"),
                        json("cancel", "mail", "kept", "--group", "acme", "-y"),
                        json("messages", "mail", "--state", "stuck"),
                        json("dead", "mail", "--after", "no cursor"),
                        json("dead", "mail", "--after", "abcd"),
                        json("dead", "mail", "--skip", "-1"),
                        json("groups", "mail", "--max", "0")))
                .allSatisfy(run -> assertThat(run.code()).as(run.err()).isEqualTo(BatonCommand.MISTAKE));
        assertThat(mail.stats().dead()).isOne();
    }

    /** Makes dead letters of two causes in turn. The first shows only in the stack. */
    private void kill(int count, IntFunction<Message<String>> message) {
        for (int i = 0; i < count; i++) {
            mail.offer(message.apply(i));
            mail.poll()
                    .orElseThrow()
                    .deadLetter(
                            i % 2 == 0
                                    ? new IllegalStateException("not sent", new ConnectException())
                                    : new IllegalArgumentException("no such user " + i));
        }
    }

    /** Follows the cursor as a script would, and returns one column. */
    private List<String> allPages(String column, String... args) {
        List<String> cells = new ArrayList<>();
        Run page = json(args);
        while (true) {
            cells.addAll(page.columns(column));
            Optional<JsonElement> next = Optional.ofNullable(
                            Iterables.getLast(JsonParser.parseString(page.out()).getAsJsonArray(), null))
                    .map(row -> row.getAsJsonObject().get("next"));
            if (next.isEmpty()) {
                return cells;
            }
            page = json(ObjectArrays.concat(args, "--after=" + next.get().getAsString()));
        }
    }

    private Run json(String... args) {
        return text(ObjectArrays.concat(args, "--json"));
    }

    private Run text(String... args) {
        return Run.on(SERVER.uri(), ObjectArrays.concat(ObjectArrays.concat("queues", args), "--prefix=" + prefix));
    }
}
