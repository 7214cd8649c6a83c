package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.util.concurrent.Futures;
import dev.baton.Baton;
import dev.baton.core.client.Client;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.limit.Limit;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Endpoints;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CatalogTest implements Partitions.Listener {
    private static final String NAME = "a:{b}%";
    private static final ListingQuery ALL = ListingQuery.first(100).waitingForAll();
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    private final Baton baton = connect(REDIS);
    private final Catalog catalog = Client.catalogOf(baton);

    @AfterEach
    void clear() {
        baton.close();
        command(
                "EVAL",
                "for _, key in ipairs(redis.call('KEYS', '*')) do "
                        + "if not key:find(':server:', 1, true) then redis.call('DEL', key) end end",
                "0");
        // Until the server gets round to that, a walk of a few keys takes as many SCANs as the table's empty places
        // need.
        Eventually.expect(
                "the server shrinks its table of keys",
                () -> command("SCAN", "0", "COUNT", "100").startsWith("[0,"));
    }

    @AfterAll
    static void stop() {
        REDIS.close();
    }

    @Test
    void findsEveryKindInOneWalk() {
        assertThat(baton.lock(NAME).tryAcquire()).isPresent();
        assertThat(baton.readWriteLock(NAME).readLock().tryAcquire()).isPresent();
        assertThat(baton.semaphore(NAME, 2).tryAcquire()).isPresent();
        baton.latch(NAME, 2, Duration.ofMinutes(1)).countDown("one");
        baton.group(NAME).join("member");
        baton.partitions(NAME, 4).join("member", this);
        baton.computeOnce(NAME, PayloadCodec.utf8(), Duration.ofMinutes(1))
                .async()
                .get("key:1", Duration.ZERO, () -> completedFuture("value"))
                .join();
        baton.limiter(NAME, Limit.parse("5/h")).tryAcquire("subject");
        baton.counter(NAME).add(1);
        baton.inventory(NAME).restock("hat", 1);
        baton.ledger(NAME).open("account");
        baton.deduplicator(NAME, Duration.ofMinutes(1)).firstSeen("key");
        baton.bulkDeduplicator(NAME, Duration.ofMinutes(1)).firstSeen(List.of("key"));
        baton.queue(NAME, PayloadCodec.utf8()).send("message");
        command("HSET", "baton:v1:election:{a:%7Bb%7D%25}", "#", "0");
        command("MSET", "baton:v1:stray", "1", "baton:v1:queue:{unclosed", "1", "baton:v1:counter:{}", "1");
        long before = scans();

        for (ObjectKind kind : ObjectKind.values()) {
            assertThat(catalog.names(kind, ALL).items())
                    .as(kind.word())
                    .containsExactly(kind == ObjectKind.COMPUTATION ? "a%3A{b}%25:key:1" : NAME);
        }
        assertThat(scans() - before).isOne();
    }

    @Test
    void findsAnEmptyUpgradedQueueUntilItIsDeleted() {
        WorkQueue<String> queue = baton.queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults());
        command("SET", "baton:v1:queue:{jobs}:idle", "upgraded");
        assertThat(catalog.names(ObjectKind.QUEUE)).containsExactly("jobs");

        queue.delete();
        catalog.refresh();
        assertThat(catalog.names(ObjectKind.QUEUE)).isEmpty();
    }

    @Test
    void pagesAndSearchesPastWhatOneWalkKeeps() {
        addCounters(25_000);
        baton.queue("jobs", PayloadCodec.utf8()).send("message");

        List<String> names = readAll(catalog, ListingQuery.first(3000).waitingForAll());
        assertThat(names)
                .isEqualTo(IntStream.range(0, 25_000)
                        .mapToObj("Name %06d"::formatted)
                        .toList());
        assertThat(catalog.names(ObjectKind.COUNTER, ALL).total()).isEmpty();
        Listing<String> found = catalog.names(ObjectKind.COUNTER, ALL.containing("nAME 02499"));
        assertThat(found.items()).hasSize(10).startsWith("Name 024990");
        assertThat(found.total()).hasValue(10);
        assertThat(catalog.names(ObjectKind.COUNTER, ALL.containing("Name*")).items())
                .isEmpty();
        assertThat(catalog.objects(Set.of(ObjectKind.QUEUE, ObjectKind.COUNTER), ALL.containing("o"))
                        .items())
                .containsExactly(ObjectKind.QUEUE.named("jobs"));
    }

    @Test
    void aSlowWalkSaysThatItIsIncompleteAndGoesOnWhenAskedAgain() {
        addCounters(8000);

        Listing<String> early = firstFiveFromASlowServer();
        assertThat(early.isComplete()).isFalse();
        assertThat(early.total()).isEmpty();
        assertThat(early.items()).hasSize(5).isSorted();

        long before = scans();
        Listing<String> whole = catalog.names(ObjectKind.COUNTER, ALL);
        assertThat(whole.isComplete()).isTrue();
        assertThat(whole.total()).hasValue(8000);
        assertThat(scans() - before).isLessThan(8);
    }

    @Test
    void afterARefreshAQuestionThatWaitsDoesNotGoOnWithTheOldWalk() {
        addCounters(8000);
        assertThat(firstFiveFromASlowServer().isComplete()).isFalse();

        addCounters(9000);
        catalog.refresh();
        assertThat(catalog.names(ObjectKind.COUNTER, ALL).total()).hasValue(9000);
    }

    @Test
    void refusesACursorThatItHasNotMade() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> catalog.names(ObjectKind.QUEUE, ALL.after(Optional.of("<b>"))))
                .withMessageContaining("cursor");
    }

    @Test
    void pagesOverAllPrimariesOfACluster() {
        try (Deployment cluster = Deployment.start(CLUSTER);
                Baton client = connect(cluster)) {
            List<String> names =
                    IntStream.range(10, 50).mapToObj(number -> NAME + number).toList();
            names.forEach(name -> client.counter(name).add(1));

            assertThat(readAll(Client.catalogOf(client), ListingQuery.first(7))).isEqualTo(names);
        }
    }

    private Listing<String> firstFiveFromASlowServer() {
        Server server = REDIS.dataNodes().get(0);
        FutureTask<Listing<String>> asking =
                new FutureTask<>(() -> catalog.names(ObjectKind.COUNTER, ListingQuery.first(5)));
        Thread asker = new Thread(asking);
        server.pause();
        try {
            asker.start();
            Eventually.expect("the first step waits for the server", () -> asker.getState() == Thread.State.WAITING);
            // This one step takes all the time that walks are allowed.
            Eventually.sleep(Duration.ofSeconds(1));
        } finally {
            server.resume();
        }
        return Futures.getUnchecked(asking);
    }

    private static List<String> readAll(Catalog catalog, ListingQuery first) {
        List<String> names = new ArrayList<>();
        ListingQuery query = first;
        do {
            Listing<String> page = catalog.names(ObjectKind.COUNTER, query);
            assertThat(page.isComplete()).isTrue();
            assertThat(page.next().orElse("")).matches("[\\w.-]*");
            names.addAll(page.items());
            query = query.after(page.next());
        } while (query.after().isPresent());
        return names;
    }

    private static Baton connect(Deployment deployment) {
        return Baton.builder()
                .uri(deployment.uri())
                .backend("jedis")
                .callTimeout(Duration.ofSeconds(20))
                .connect();
    }

    private static void addCounters(int count) {
        command(
                "EVAL",
                "for i = 0, ARGV[1] - 1 do redis.call('SET', ('baton:v1:counter:{Name %06d}'):format(i), 1) end",
                "0",
                Integer.toString(count));
    }

    private static long scans() {
        return Pattern.compile("cmdstat_scan:calls=(\\d+)")
                .matcher(command("INFO", "commandstats"))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }

    private static String command(String... words) {
        return String.valueOf(Endpoints.command(REDIS.endpoint(), words));
    }

    @Override
    public void onAssigned(List<PartitionLease> leases) {}

    @Override
    public void onRevoked(List<PartitionLease> leases) {}
}
