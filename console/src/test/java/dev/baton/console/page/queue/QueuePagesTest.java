package dev.baton.console.page.queue;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static dev.baton.console.operator.queue.QueueData.failure;
import static dev.baton.console.operator.queue.QueueData.kill;
import static dev.baton.console.operator.queue.QueueData.take;
import static dev.baton.queue.ListedState.DEAD;
import static dev.baton.queue.ListedState.IN_FLIGHT;
import static dev.baton.queue.ListedState.READY;
import static dev.baton.queue.ListedState.RETRYING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.console.Browser;
import dev.baton.console.ConsoleFixture;
import dev.baton.console.html.Link;
import dev.baton.queue.Delivery;
import dev.baton.queue.ListedState;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.queue.WorkerStatus;
import dev.baton.spi.Endpoint.Topology;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The queue, and most of what is in it, has markup for a name. */
class QueuePagesTest {
    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    private final WorkQueue<String> queue = fixture.baton().queue(MARKUP, PayloadCodec.utf8());

    @Test
    void aStuckMessageIsShownWithItsWorkerAndAKilledWorkerAsSilent() {
        CountDownLatch released = new CountDownLatch(1);
        queue.offer(Message.of(MARKUP).withId(MARKUP).withHeader(MARKUP, MARKUP).withResultKeptFor(ofHours(1)));
        queue.work(WorkerOptions.defaults(), delivery -> {
            delivery.reportProgress(40, MARKUP);
            released.await();
            delivery.ackWith("sent " + MARKUP);
        });
        Eventually.expect(
                "it is running",
                () -> queue.status(MARKUP).orElseThrow().progress().isPresent()
                        && !queue.workers(1).items().isEmpty());
        WorkerStatus worker = queue.workers(1).items().get(0);
        leaveKilledWorker("killed", "7@gone");

        Browser browser = fixture.open(page("queue-workers"));
        assertThat(browser.rows())
                .anySatisfy(row -> assertThat(row).contains(worker.process(), "live"))
                .anySatisfy(row -> assertThat(row).contains("7@gone", "silent", "s ago"));
        assertThat(browser.follow("In flight").rows())
                .singleElement()
                .asString()
                .contains(MARKUP, worker.process(), worker.id());
        assertThat(browser.script("return Date.parse(document.querySelector('main tbody time').dateTime)"))
                .isEqualTo(queue.find(MARKUP)
                        .orElseThrow()
                        .startedAt()
                        .orElseThrow()
                        .toEpochMilli());
        assertThat(browser.follow(MARKUP).assertFitsPhone().text()).contains("in flight", "40% " + MARKUP);
        assertThat(browser.texts("pre")).containsExactly(MARKUP, MARKUP);
        released.countDown();
        browser.eventually(() -> assertThat(browser.text()).contains("succeeded", "sent " + MARKUP));
    }

    @Test
    void deadLettersAreRetriedOrPurgedByCauseBySelectionOrAll() {
        kill(
                queue,
                400,
                i -> Message.of("n" + i).withId("m" + i),
                i -> failure((i % 2 == 0 ? "timeout after " : MARKUP + " lacks ") + i));

        Browser browser = fixture.open(messages(DEAD)).assertFitsPhone();
        assertThat(browser.rows().subList(0, 2))
                .allMatch(row -> row.contains(" 200 "))
                .anyMatch(row -> row.contains("timeout after #"));
        assertThat(browser.pressInRow("timeout after #", "Retry these").question())
                .contains("That is 200 dead letters", "timeout after #");
        assertThat(browser.confirm()).contains("Retried 200 dead letters.");
        assertThat(browser.tick("m1n1").tick("m3n3").press("Retry selected").confirm())
                .contains("Retried 2 dead letters.");
        assertThat(browser.tick("m5n5").press("Purge selected").confirm()).contains("Purged 1 dead letter.");
        assertThat(browser.type("error", "lacks 39")
                        .follow("Search")
                        .press("Purge all chosen")
                        .confirm())
                .contains("Purged 6 dead letters.");

        browser.follow("Show all").press("Purge all");
        queue.poll().orElseThrow().deadLetter("died while the question was open");
        assertThat(browser.confirm()).contains("Purged 191 dead letters.");
        assertThat(queue.stats()).returns(201L, QueueStats::ready).returns(1L, QueueStats::dead);
        assertThat(browser.press("Retry all").confirm()).contains("Retried 1 dead letter.");
        assertThat(browser.text()).contains("No dead letters");
    }

    @Test
    void aMessageIsFoundByItsIdAndRunNowOrCancelled() {
        take(queue, Message.of("a").withId("dead")).deadLetter(new IllegalStateException(MARKUP, failure("the root")));
        List.of("r1", "r2", "r3")
                .forEach(id -> take(queue, Message.of("a").withId(id)).retryAfter(ofHours(1), MARKUP));
        queue.offer(Message.of("b").withId("later").withDelay(ofHours(1)));

        Browser browser = fixture.open(page("queue")).assertFitsPhone();
        assertThat(List.of(browser.tile("Delayed"), browser.tile("Dead"))).containsExactly("4", "1");
        assertThat(browser.texts(".chart h2")).containsExactly("Throughput", "Messages", "Lag");
        assertThat(browser.type("id", "dead").follow("Find").text())
                .contains(MARKUP, "Caused by: java.lang.IllegalStateException: the root");
        assertThat(browser.press("Purge").confirm()).contains("Purged 1 dead letter.");
        assertThat(browser.text()).contains("no message with this id");
        assertThat(browser.type("id", "later").follow("Find").press("Run now").confirm())
                .contains("Made 1 message ready.");

        assertThat(browser.open(messages(RETRYING))
                        .tick("r1")
                        .press("Cancel messages")
                        .confirm())
                .contains("Cancelled 1 message.");
        assertThat(browser.press("Run all retries now").confirm()).contains("Made 2 messages ready.");
        assertThat(browser.follow("Ready").rows())
                .map(row -> row.substring(0, 2))
                .containsExactly("la", "r2", "r3");
    }

    @Test
    void queuesAndGroupsArePausedAndResumed() {
        WorkQueue<String> other = fixture.baton().queue("other", PayloadCodec.utf8());
        other.send("a");
        queue.offerAll(
                List.of(Message.of("1").withGroup(MARKUP), Message.of("2").withGroup("globex")));

        Browser browser = fixture.open(QueuePages.LIST);
        browser.eventually(() -> assertThat(browser.rows()).hasSize(2));
        assertThat(browser.assertFitsPhone().tickAll().press("Pause").confirm()).contains("Paused 2 queues.");
        assertThat(queue.poll().or(other::poll)).isEmpty();
        assertThat(browser.open(page("queue-groups")).press("Resume queue").confirm())
                .contains("Resumed the queue " + MARKUP);
        assertThat(browser.tickAll().press("Pause groups").confirm()).contains("Paused 2 groups");
        assertThat(queue.poll()).isEmpty();
        assertThat(browser.follow("globex").press("Resume group").confirm()).contains("Resumed the group globex");
        assertThat(browser.press("Cancel its messages").confirm()).contains("Cancelled 1 message.");
        assertThat(queue.stats().ready()).isOne();
    }

    @Test
    void anEmptyQueueShowsItsScheduleAndAnUnusedNameSaysSo() {
        queue.repeat(MARKUP, Schedule.fixedRate(ofDays(3650)), Message.of("tick"));
        Eventually.expect(
                "it has a tick",
                () -> queue.schedules(1).items().stream()
                        .anyMatch(each -> each.nextTick().isPresent()));
        String tick = queue.schedules(1).items().get(0).nextTick().orElseThrow().toString();
        assertThat(fixture.html(page("queue"))).contains(tick).doesNotContain("Nothing is stored");
        assertThat(fixture.html(QueuePages.to("queue", "mistyped"))).contains("Nothing is stored for this queue");
        queue.batch(MARKUP).open(Message.of("done"));
        queue.offerAll(
                List.of(Message.of("a").withBatch(MARKUP), Message.of("b").withBatch(MARKUP)));
        queue.batch(MARKUP).seal();
        queue.poll().orElseThrow().ack();

        Browser browser = fixture.open(page("queue-schedules"));
        assertThat(browser.rows()).singleElement().asString().contains(MARKUP, "running", " in ");
        assertThat(browser.press("Remove").confirm()).contains("Removed the schedule");
        assertThat(browser.follow("Batches").rows()).singleElement().asString().contains("1 of 2");
        assertThat(browser.follow(MARKUP).tile("Pending")).isEqualTo("1");
    }

    @Test
    void onClusterEveryQueueIsListedAndPagingReachesEveryLargeDeadLetter() {
        try (ConsoleFixture cluster = ConsoleFixture.on(Topology.CLUSTER)) {
            IntStream.range(0, 9)
                    .forEach(i ->
                            cluster.baton().queue("q" + i, PayloadCodec.utf8()).send("a"));
            WorkQueue<String> large = cluster.baton().queue("large", PayloadCodec.utf8());
            kill(large, 70, i -> Message.of("x".repeat(20_000)).withId("m" + i), i -> failure("too large"));

            Browser browser = cluster.open(QueuePages.LIST);
            browser.eventually(() -> assertThat(browser.rows()).hasSize(10));
            String ids = "main a[href^='./queue-message?']";
            List<String> seen = new ArrayList<>(browser.follow("70").texts(ids));
            large.cancel("m0");
            while (browser.text(".pager").contains("Next page")) {
                seen.addAll(browser.follow("Next page").texts(ids));
            }
            assertThat(seen).hasSize(70).doesNotHaveDuplicates();
        }
    }

    @Test
    void binaryAndHugePayloadsAreCutAndThePageSaysSo() {
        byte[] binary = new byte[5000];
        binary[1] = (byte) 0xff;
        fixture.baton()
                .queue(MARKUP, PayloadCodec.bytes())
                .offer(Message.of(binary).withId("binary"));
        queue.offer(Message.of("x".repeat(500_000)).withId("huge"));

        assertThat(fixture.html(messages(READY)))
                .contains("binary, 5000 bytes: 00 ff 00", "x…")
                .hasSizeLessThan(20_000);
        assertThat(fixture.html(message("binary"))).contains("000000  00 ff 00", "Cut after 4,096 bytes of 5,000");
        assertThat(fixture.html(message("huge")))
                .contains("characters of 500,000")
                .hasSizeLessThan(100_000);
    }

    @Test
    void hiddenPayloadsAreOnNoPageAndCannotBeSearched() {
        Message<String> secret =
                Message.of("secret").withHeader("token", "secret").withResultKeptFor(ofHours(1));
        take(queue, secret.withId("done")).ackWith("secret");
        take(queue, secret.withId("dead")).deadLetter("failed");
        Delivery<String> running = take(queue, secret.withId("running"));
        queue.offer(secret.withId("ready"));
        List<Link> pages = List.of(
                page("queue"),
                messages(READY),
                messages(IN_FLIGHT),
                messages(DEAD),
                message("done"),
                message("dead"),
                message(running.id()));
        assertThat(pages).allMatch(page -> fixture.html(page).contains("secret"));

        fixture.configure(console -> console.hidePayloads(true));
        assertThat(pages).noneMatch(page -> fixture.html(page).contains("secret"));
        assertThat(fixture.html(messages(DEAD).with("payload", "sec"))).contains("does not search them");
        Link purge =
                page("queue-purge-all").with("seen", queue.stats().readAt()).with("payload", "sec");
        assertThat(fixture.act(purge).status()).isEqualTo(400);
    }

    @Test
    void aChangeThatRanOutOfTimeOffersToGoOnFromThere() {
        kill(queue, 3, i -> Message.of("m" + i), i -> failure("failed"));
        Link unfinished = messages(DEAD)
                .with(MessageActions.SEEN, queue.stats().readAt())
                .with(MessageActions.FROM, queue.list(DEAD, 1).next())
                .with(MessageActions.PURGING, true);

        Browser browser = fixture.open(unfinished);
        browser.press("Go on purging").confirm();
        browser.eventually(() -> assertThat(browser.text()).doesNotContain("too many"));
        assertThat(queue.deadLetters(0, 9)).map(QueuedMessage::payload).containsExactly("m0");
    }

    @Test
    void pausingANameWithNothingStoredSaysSo() {
        queue.send("a");

        assertThat(fixture.act(page("queue-pause")).body()).contains("Paused").doesNotContain("Nothing was stored");
        assertThat(fixture.act(QueuePages.to("queue-pause", "mial")).body())
                .contains("Paused the queue mial. Nothing was stored for mial.");
    }

    @Test
    void mistakesAreRefusedAndChangeNothing() {
        take(queue, Message.of("kept").withId("kept")).deadLetter("failed");
        String now = queue.stats().readAt().toString();

        assertThat(List.of(
                        page("queue-purge-all"),
                        page("queue-purge-all").with("seen", "yesterday"),
                        page("queue-purge-all").with("seen", now).with("cause", "failed"),
                        page("queue-purge-all").with("seen", now).with("from", "nowhere"),
                        page("queue-purge").with("seen", now),
                        page("queue-purge").with("seen", now).withAll("id", List.of("kept", "")),
                        Link.to("queue-pause").withAll("name", List.of(MARKUP, "")),
                        page("queue-group-pause")))
                .allSatisfy(action -> assertThat(fixture.act(action).status())
                        .as(action.href())
                        .isEqualTo(400));
        assertThat(fixture.html(page("queue-messages").with("state", "stuck"))).contains("must be ready");
        assertThat(queue.stats()).returns(1L, QueueStats::dead).returns(false, QueueStats::isPaused);
    }

    /** Stores what a worker leaves that was killed 20 seconds ago, beside a live one's entry. */
    private void leaveKilledWorker(String id, String process) {
        Server server = fixture.servers().primary("");
        List<?> keys = (List<?>) server.command("KEYS", fixture.prefix() + ":*:workers");
        String key = keys.get(0) instanceof byte[] bytes
                ? new String(bytes, UTF_8)
                : keys.get(0).toString();
        long heard = queue.stats().readAt().minusSeconds(20).toEpochMilli();
        server.command("HSET", key, id, heard + " " + heard + " 4 " + process);
        server.command("ZADD", key + "-names", "0", id);
        server.command("ZADD", key + "-ends", Long.toString(heard + ofHours(1).toMillis()), id);
    }

    private static Link page(String path) {
        return QueuePages.to(path, MARKUP);
    }

    private static Link messages(ListedState state) {
        return QueuePages.messages(MARKUP, state);
    }

    private static Link message(String id) {
        return page("queue-message").with("id", id);
    }
}
