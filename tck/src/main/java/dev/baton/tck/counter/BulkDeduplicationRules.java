package dev.baton.tck.counter;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.counter.BulkDeduplicator;
import dev.baton.counter.Deduplicator;
import dev.baton.script.LuaScript;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** The rules for deduplicating many keys at once, and keys of any length. */
public final class BulkDeduplicationRules {
    private static final Duration WINDOW = ofMinutes(10);
    private static final Aim TAKE = Aim.script("dedup/bulk_take");

    @Rule(
            id = "DEDUP-8",
            on = {STANDALONE, CLUSTER},
            text =
                    "Of callers who bring keys in bulk at once, exactly one gets each key, also when a reply is lost. A key that has been forgotten is new again.")
    public void eachKeyOnce(Stage stage) {
        List<String> urls = urls(0, 1200);
        Link link = stage.link();
        link.dropReply(TAKE);
        CompletableFuture<List<String>> first = pages(link.client()).async().firstSeen(urls.subList(0, 900));
        BulkDeduplicator other = pages(stage.client());
        List<String> given = new ArrayList<>(other.firstSeen(urls.subList(300, 1200)));
        given.addAll(outcome(first));
        assertThat(given).hasSameSizeAs(urls);
        assertThat(new HashSet<>(given)).isEqualTo(Set.copyOf(urls));

        other.forget(List.of(urls.get(7), "never seen"));
        assertThat(other.firstSeen(List.of("b", urls.get(8), "", urls.get(7), "b", "a")))
                .containsExactly("b", "", urls.get(7), "a");
        assertThat(other.firstSeen(List.of())).isEmpty();
    }

    @Rule(
            id = "DEDUP-9",
            text =
                    "Keys that were taken in bulk for a caller who never heard so are new for that client's next try, and become free for other clients. Those that it did not take stay taken.")
    public void givenBack(Stage stage) {
        Link link = stage.link();
        BulkDeduplicator.Async pages = pages(link.client()).async();
        BulkDeduplicator other = pages(stage.client());
        other.firstSeen(List.of("theirs"));

        // This retry is made by the timeout itself, so it is ahead of the call that gives the keys back.
        Fault slow = link.holdReply(TAKE);
        CompletableFuture<List<String>> first = pages.firstSeen(List.of("retried", "theirs"));
        CompletableFuture<List<String>> second =
                first.exceptionallyCompose(timeout -> pages.firstSeen(List.of("retried", "theirs")));
        slow.awaitStruck();
        first.completeExceptionally(new TimeoutException());
        slow.release();
        assertThat(outcome(second)).containsExactly("retried");

        Fault slowAgain = link.holdReply(TAKE);
        CompletableFuture<List<String>> cancelled = pages.firstSeen(List.of("left", "theirs"));
        slowAgain.awaitStruck();
        cancelled.cancel(false);
        slowAgain.release();
        stage.await(
                "another client gets the key",
                () -> !other.firstSeen(List.of("left")).isEmpty());
        assertThat(other.firstSeen(List.of("retried", "theirs", "left"))).isEmpty();
    }

    @Rule(
            id = "DEDUP-10",
            needs = MOVABLE_CLOCK,
            text =
                    "A key that was taken in bulk is remembered for exactly its window, and nothing of it stays for much more than another.")
    public void window(Stage stage) {
        Baton client = stage.client();
        BulkDeduplicator pages = pages(client);
        for (int round = 0; round < 8; round++) {
            // Rounds are 4 minutes apart, so a round's keys are remembered in the next two.
            List<String> expected = new ArrayList<>(round < 3 ? List.of() : urls(100 * (round - 3), 100 * (round - 2)));
            expected.addAll(urls(100 * round, 100 * (round + 1)));
            assertThat(pages.firstSeen(urls(100 * Math.max(0, round - 3), 100 * (round + 1))))
                    .isEqualTo(expected);
            stage.pass(ofMinutes(4));
        }
        LuaScript size = LuaScript.of("size", "return redis.call('HLEN', KEYS[1])");
        long stored = stage.keys().keySet().stream()
                .filter(key -> key.matches(".*bulkdedup.*:[ab]"))
                .mapToLong(key -> client.scripts().run(size, List.of(key)).asLong())
                .sum();
        assertThat(stored).as("the entries that are left of 800 keys").isBetween(400L, 750L);
        stage.pass(WINDOW);
        assertThat(stage.keys().keySet()).noneMatch(key -> key.contains("bulkdedup"));
    }

    @Rule(
            id = "DEDUP-11",
            text =
                    "A deduplicator's key may have any length, and long keys that differ only at their end are told apart.")
    public void longKeys(Stage stage) {
        Baton client = stage.client();
        String start = "https://example.com/?q=" + "é".repeat(100_000);
        Deduplicator events = client.deduplicator("events", WINDOW);
        assertThat(List.of(events.firstSeen(start + 1), events.firstSeen(start + 2), events.firstSeen(start + 1)))
                .containsExactly(true, true, false);
        assertThat(pages(client).firstSeen(List.of(start + 1)).size()).isOne();
        assertThat(pages(client).firstSeen(List.of(start + 1, start + 2)).size())
                .isOne();
    }

    private static BulkDeduplicator pages(Baton client) {
        return client.bulkDeduplicator("pages", WINDOW);
    }

    private static List<String> urls(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> "https://example.com/" + i)
                .toList();
    }
}
