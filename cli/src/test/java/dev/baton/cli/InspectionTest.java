package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.baton.Baton;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.spi.Endpoint;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"STANDALONE", "CLUSTER"})
class InspectionTest {
    private static final String ODD = "a{b}:%7B+ *é\u001b[2J";
    private static final Map<Endpoint.Topology, Deployment> SERVERS = new EnumMap<>(Endpoint.Topology.class);

    private final Deployment servers;
    private final String prefix = "p" + UUID.randomUUID();

    @AutoClose
    private final Baton baton;

    InspectionTest(Endpoint.Topology topology) {
        servers = SERVERS.computeIfAbsent(topology, Deployment::start);
        baton = Baton.builder()
                .uri(servers.uri())
                .backend("jedis")
                .keyPrefix(prefix)
                .connect();
    }

    @AfterAll
    static void stop() {
        SERVERS.values().forEach(Deployment::close);
    }

    private Run run(String... args) {
        return Run.on(
                servers.uri(), ObjectArrays.concat(args, new String[] {"--prefix", prefix, "--json"}, String.class));
    }

    @Test
    void locks() {
        Lease lease = baton.lock(ODD).acquire();
        baton.lock("released").acquire().release();
        baton.readWriteLock("b").readLock().acquire();
        baton.semaphore("c", 5).withPermits(3).acquire();
        assertThat(run("locks", "list").columns("kind", "name", "permits"))
                .containsExactly("lock " + ODD + " 1", "rwlock b 1", "semaphore c 3");
        assertThat(run("locks", "show", ODD).columns("token")).containsExactly("" + lease.fencingToken());
        assertThat(run("locks", "show", "c", "--kind", "Election").columns("token"))
                .isEmpty();
        assertThat(run("locks", "release", "c", "--kind", "semaphore", "-y").columns("released"))
                .containsExactly("true");
        assertThat(baton.semaphore("c", 5).inspect().holders()).isEmpty();
        assertThat(run("locks", "release", "c", "--kind", "semaphore", "-y").code())
                .isOne();
    }

    @Test
    void aLockOfAnyKindIsFoundAndAMinimumHoldIsNamed() {
        String process = ManagementFactory.getRuntimeMXBean().getName();
        baton.readWriteLock("catalog", LeaseOptions.defaults().withLabel(ODD))
                .readLock()
                .acquire();
        var unused = baton.readWriteLock("catalog").writeLock().async().acquire();
        baton.lock("nightly").runOrSkip(Duration.ofHours(1), lease -> {});
        Eventually.expect(
                "the writer waits",
                () -> baton.readWriteLock("catalog").readLock().inspect().waiters() == 1);

        assertThat(run("locks", "show", "catalog").columns("kind", "holder", "process", "state", "waiters"))
                .containsExactly("rwlock " + ODD + " " + process + " reader 1");
        assertThat(run("locks", "waiters", "catalog").columns("place", "process", "as"))
                .containsExactly("1 " + process + " writer");
        assertThat(run("locks", "list", "--waited-for").columns("name")).containsExactly("catalog");
        assertThat(run("locks", "list", "--search", "NIGHT").columns("name", "state"))
                .containsExactly("nightly minimum hold");
        assertThat(run("locks", "release", "catalog", "-y").err())
                .contains("The rwlock \"catalog\" is in use", "--kind");
        assertThat(run("locks", "show", "catalog", "--kind", "mutex").code()).isEqualTo(BatonCommand.MISTAKE);
    }

    @Test
    void aReleaseOfOneHolderSparesItsSuccessor() {
        Lease earlier = baton.semaphore("pool", 1).acquire();
        String seen = run("locks", "show", "pool").columns("id").get(0);
        earlier.release();
        Lease successor = baton.semaphore("pool", 1).acquire();

        assertThat(run("locks", "release", "pool", "--holder", seen, "-y"))
                .returns(BatonCommand.FAILED, Run::code)
                .satisfies(refused -> assertThat(refused.err()).contains("has changed hands"));
        assertThat(successor.isHeld()).isTrue();
        String present = run("locks", "show", "pool").columns("id").get(0);
        assertThat(run("locks", "release", "pool", "--holder", present, "-y").columns("released"))
                .containsExactly("true");
        Eventually.expect("it knows", () -> !successor.isHeld());
    }

    @Test
    void latches() {
        var unused = baton.latch("awaited", 2, Duration.ofHours(1)).async().await(Duration.ofHours(1));
        baton.latch("deploy", 3, Duration.ofHours(1)).countDown(ODD);
        Eventually.expect(
                "it waits",
                () -> baton.latch("awaited", 2, Duration.ofHours(1)).inspect().waiters() == 1);
        assertThat(run("latches", "list").columns("name", "counted", "missing", "waiters"))
                .containsExactly("awaited 0 2 1", "deploy 1 2 0");
        assertThat(run("latches", "show", "deploy").columns("state", "who")).containsExactly("counted " + ODD);
    }

    @Test
    void groupsAndPartitions() {
        baton.group("crawlers").join(ODD, Map.of("port", "1"));
        Partitions.Assignment member = baton.partitions("orders", 3).join("ann", new Partitions.Listener() {
            @Override
            public void onAssigned(List<PartitionLease> leases) {}

            @Override
            public void onRevoked(List<PartitionLease> leases) {}
        });
        Eventually.expect("it owns all", () -> member.leases().size() == 3);

        assertThat(run("fleet", "list").columns("kind", "name", "members", "partitions", "unowned"))
                .containsExactly("group crawlers 1 0 0", "partitions orders 1 3 0");
        assertThat(run("fleet", "members", "crawlers").columns("member")).containsExactly(ODD);
        assertThat(run("fleet", "members", "orders").columns("member", "partitions"))
                .containsExactly("ann 0-2");
        assertThat(run("fleet", "partitions", "orders").columns("partition", "owner"))
                .containsExactly("0 ann", "1 ann", "2 ann");
        assertThat(run("fleet", "partitions", "orders", "--unowned").columns("partition"))
                .isEmpty();
        assertThat(run("fleet", "partitions", "mistyped").err()).contains("have no member");
    }

    @Test
    void theReservationsOfOneItemAreListedAndCancelled() {
        Inventory shop = baton.inventory("shop");
        List.of("hat", "ink").forEach(item -> shop.restock(item, 20));
        shop.reserve(Order.of("o", "ann", Map.of("hat", 14L, "ink", 1L)), Duration.ofHours(1));
        shop.reserve(Order.of("p", "bo", "ink", 1), Duration.ofHours(2));

        assertThat(run("stock", "reservations", "shop", "--item", "hat").columns("buyer"))
                .containsExactly("ann");
        assertThat(run("stock", "reservations", "shop", "--buyer", "bo").columns("id"))
                .containsExactly("p");
        assertThat(run("stock", "cancel", "shop", "o", "-y").columns("state")).containsExactly("cancelled");
        assertThat(run("stock", "list", "shop", "--search", "HA").columns("item", "available"))
                .containsExactly("hat 20");
    }

    @Test
    void leaders() {
        baton.election("boss").stand("ann", new LeaderElection.Listener() {
            @Override
            public void onElected(long term) {}

            @Override
            public void onRevoked(long term) {}
        });
        Eventually.expect("it leads", () -> baton.election("boss").leader().isPresent());
        assertThat(run("locks", "list").columns("kind", "name", "holder")).containsExactly("election boss ann");
        assertThat(run("locks", "show", "boss", "--kind", "election").columns("holder"))
                .containsExactly("ann");
        assertThat(run("fleet", "elections").columns("name", "leader", "process"))
                .containsExactly(
                        "boss ann " + ManagementFactory.getRuntimeMXBean().getName());
        long term = baton.election("boss").leader().orElseThrow().fencingToken();
        assertThat(run("locks", "release", "boss", "--kind", "election", "-y").code())
                .isZero();
        Eventually.expect(
                "it leads in a new term",
                () -> baton.election("boss")
                        .leader()
                        .filter(leader -> leader.fencingToken() > term)
                        .isPresent());
    }

    @Test
    void limits() {
        RateLimiter plain = baton.limiter(ODD, Limit.parse("5/h"));
        RateLimiter shared = baton.limiter("b", Limit.parse("5/h sliding"), Limit.parse("9/d shared"));
        List.of(plain, shared)
                .forEach(limiter -> List.of(ODD, "other").forEach(subject -> limiter.tryAcquire(subject, 2)));
        assertThat(run("limits", "list", "b").columns("subject", "window", "shared"))
                .containsExactly(" bucket 1d true", ODD + " sliding 1h false", "other sliding 1h false");
        assertThat(run("limits", "show", ODD, ODD, "--limit", "5/H").columns("remaining"))
                .containsExactly("3");
        for (RateLimiter limiter : List.of(plain, shared)) {
            assertThat(run("limits", "reset", limiter.name(), ODD, "--yes").columns("reset"))
                    .containsExactly("true");
            assertThat(run("limits", "reset", limiter.name(), ODD, "--yes").code())
                    .isOne();
            assertThat(List.of(
                            limiter.peek(ODD).remaining(), limiter.peek("other").remaining()))
                    .containsExactly(5L, 3L);
        }
    }

    @Test
    void blockedSubject() {
        RateLimiter limiter = baton.limiter("model", Limit.parse("5/h counting tokens"));
        limiter.tryAcquire(ODD);
        assertThat(run("limits", "list", "model").columns("window")).containsExactly("bucket 1h counting tokens");
        assertThat(run("limits", "block", "model", ODD, "1h", "--yes").columns("blocked"))
                .containsExactly("true");
        assertThat(limiter.tryAcquire(ODD).isBlocked()).isTrue();
        assertThat(run("limits", "show", "model", ODD, "--limit", "5/h counting tokens")
                        .columns("blockedForMs"))
                .allMatch(millis -> Long.parseLong(millis) > 3_000_000);
        assertThat(run("limits", "reset", "model", ODD, "--yes").code()).isZero();
        assertThat(limiter.peek(ODD).remaining()).isEqualTo(5);
        assertThat(limiter.peek(ODD).allowed()).isTrue();
        assertThat(baton.limiter("model", Limit.parse("5/h shared")).peek(ODD).allowed())
                .isTrue();
    }

    @Test
    void aRefusedSubjectIsShownWithoutItsLimitsAndAWrongLimitIsRefused() {
        RateLimiter limiter = baton.limiter(ODD, Limit.parse("50 per 1h sliding"));
        limiter.tryAcquire(ODD, 50);
        limiter.tryAcquire("other", 3);
        Eventually.expect(
                "the limits are published",
                () -> run("limits", "limiters").columns("name", "limits").equals(List.of(ODD + " 50 per 1h sliding")));

        assertThat(run("limits", "show", ODD, ODD).columns("limit", "used", "remaining", "verdict"))
                .containsExactly("50 per 1h sliding 50 0 refused");
        Run wrong = run("limits", "show", ODD, ODD, "--limit", "50 per 1h");
        assertThat(wrong.code()).isOne();
        assertThat(wrong.out()).isEmpty();
        assertThat(wrong.err()).contains("does not match", "sliding 1h");
        assertThat(run("limits", "show", ODD, ODD, "--limit", "99 per 1h sliding")
                        .out())
                .contains("given, not matching");

        assertThat(run("limits", "block", ODD, "other", "1h", "--yes").code()).isZero();
        assertThat(run("limits", "subjects", ODD).columns("subject", "verdict", "usage"))
                .containsExactly(ODD + " refused 50 of 50 per 1h sliding", "other blocked 3 of 50 per 1h sliding");
        assertThat(run("limits", "subjects", ODD, "--blocked").columns("subject"))
                .containsExactly("other");
        assertThat(run("limits", "unblock", ODD, "other", "--yes").code()).isZero();
        assertThat(run("limits", "unblock", ODD, "other", "--yes").code()).isOne();
        assertThat(limiter.tryAcquire("other").remaining()).isEqualTo(46);
    }

    @Test
    void counters() {
        List.of("a", "b", "c").forEach(name -> baton.counter(name).addOnce("key}", Long.MAX_VALUE));
        assertThat(run("counters", "list").columns("name")).containsExactly("a", "b", "c");
        assertThat(run("counters", "list", "--search", "B").columns("name")).containsExactly("b");
        String next = run("counters", "list", "--max", "1").columns("next").get(0);
        assertThat(run("counters", "list", "--after", next).columns("name")).containsExactly("b", "c");
        assertThat(run("counters", "show", "a").columns("value")).containsExactly("" + Long.MAX_VALUE);
    }

    @Test
    void stock() {
        baton.inventory("shop").restock(ODD, 5);
        baton.inventory("shop").deduct(Order.of("o", "ann", ODD, 2));
        assertThat(run("stock", "list").columns("name", "item", "available", "sold"))
                .containsExactly("shop " + ODD + " 3 2");
        assertThat(run("stock", "show", "shop", ODD).columns("available")).containsExactly("3");
        assertThat(run("stock", "order", "shop", "o").columns("buyer", "state")).containsExactly("ann sold");
        assertThat(run("stock", "order", "shop", "p"))
                .isEqualTo(new Run(1, "", "baton: Inventory \"shop\" has no order \"p\"\n"));
    }

    @Test
    void stockIsCorrectedAndRetired() {
        baton.inventory("shop").restock(ODD, 10);
        baton.inventory("shop").restock("ink", 1);
        baton.inventory("shop").reserve(Order.of("o", "ann", ODD, 2), Duration.ofHours(1));

        assertThat(run("stock", "adjust", "shop", ODD, "--by", "-3", "--id", "a", "-y")
                        .columns("outcome", "available"))
                .containsExactly("applied 5");
        assertThat(run("stock", "adjust", "shop", ODD, "--by", "-3", "--id", "a", "-y")
                        .columns("outcome"))
                .containsExactly("duplicate");
        assertThat(run("stock", "adjust", "shop", ODD, "--by", "-6", "--id", "b", "-y"))
                .returns(1, Run::code)
                .satisfies(refused -> assertThat(refused.err()).contains("only 5"));
        assertThat(run("stock", "count", "shop", ODD, "6", "--id", "b", "-y").columns("change", "available"))
                .containsExactly("-1 4");
        assertThat(run("stock", "retire", "shop", ODD, "-y").err()).contains("is reserved");
        assertThat(run("stock", "retire", "shop", "ink", "-y").columns("change"))
                .containsExactly("-1");
        assertThat(run("stock", "list").columns("item", "available")).containsExactly(ODD + " 4");
    }

    @Test
    void ordersAreExtendedAndRefunded() {
        Inventory shop = baton.inventory("shop").withBuyerCap(5);
        shop.restock("a=b", 10);
        shop.reserve(Order.of("o", "ann", "a=b", 4), Duration.ofHours(1));
        Instant before = shop.order("o").orElseThrow().time();

        assertThat(run("stock", "extend", "shop", "o", "2h").columns("state")).containsExactly("reserved");
        assertThat(shop.order("o").orElseThrow().time()).isAfter(before);
        assertThat(run("stock", "reservations", "shop").columns("id", "buyer")).containsExactly("o ann");
        shop.confirm("o");
        assertThat(run("stock", "refund", "shop", "o", "--item", "a=b=1", "-y").code())
                .isEqualTo(2);
        assertThat(run("stock", "refund", "shop", "o", "--id", "r", "--item", "hat", "-y")
                        .err())
                .contains("ITEM=QUANTITY");
        assertThat(run("stock", "refund", "shop", "o", "--id", "r", "--item", "a=b=5", "-y")
                        .err())
                .contains("has less of");
        assertThat(run("stock", "refund", "shop", "o", "--id", "r", "--item", "a=b=1", "-y")
                        .columns("state"))
                .containsExactly("sold");
        run("stock", "refund", "shop", "o", "--id", "s", "--item", "a=b=1", "--retention", "30d", "-y");
        String record = prefix + ":v1:inventory:{shop}:order:o";
        assertThat((Long) servers.primary(record).command("PTTL", record))
                .isGreaterThan(Duration.ofDays(29).toMillis());
        assertThat(run("stock", "clear-cap", "shop", "ann", "a=b", "-y").columns("cleared"))
                .containsExactly("2");
        assertThat(run("stock", "refund", "shop", "o", "-y").columns("state")).containsExactly("refunded");
    }

    @Test
    void anInventorysJournal() {
        baton.inventory("shop").restock("hat", 5);
        assertThat(run("stock", "journal", "shop").err()).contains("is off");
        assertThat(run("stock", "enable-journal", "shop", "100", "-y").columns("was_off"))
                .containsExactly("true");
        baton.inventory("shop").deduct(Order.of("o", "ann", "hat", 2));

        assertThat(run("stock", "journal", "shop").columns("kind", "item", "available_change", "available"))
                .containsExactly("OPENING hat 5 5", "DEDUCTED hat -2 3");
        assertThat(run("stock", "statement", "shop", "hat", "--max", "1").columns("id", "buyer", "sold"))
                .containsExactly("o ann 2");
        assertThat(run("stock", "disable-journal", "shop", "-y").code()).isZero();
        assertThat(baton.inventory("shop").journal().status()).isEmpty();
    }

    @Test
    void queues() {
        WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8());
        for (String id : List.of("1", "2", "3")) {
            mail.offer(Message.of(ODD).withId(id));
            mail.poll().orElseThrow().deadLetter("no\nway");
        }
        assertThat(run("queues", "list").columns("name", "dead")).containsExactly("mail 3");
        assertThat(run("queues", "dead", "mail", "--skip", "1", "--max", "1").columns("id", "payload"))
                .containsExactly("2 " + ODD);
        assertThat(Run.on(servers.uri(), "queues", "dead", "mail", "--prefix", prefix)
                        .out())
                .contains("no\\u000away", "\\u001b[2J")
                .doesNotContain("\u001b");
        assertThat(run("queues", "redrive", "mail", "2", "-y").columns("redriven"))
                .containsExactly("1");
        assertThat(run("queues", "redrive", "mail", "2", "-y").code()).isOne();
        assertThat(run("queues", "redrive", "mail", "-y").columns("redriven")).containsExactly("2");
        mail.poll().orElseThrow().deadLetter("again");
        assertThat(answering("n\n", "queues", "purge", "mail").code()).isOne();
        assertThat(answering("", "queues", "purge", "mail").code()).isOne();
        assertThat(answering(" Yes\n", "queues", "purge", "mail").columns("purged"))
                .containsExactly("1");
        assertThat(run("queues", "show", "mail").columns("ready", "dead")).containsExactly("2 0");
    }

    @Test
    void aQueueThatHasOnlyAScheduleOrAWorkerIsListed() {
        WorkQueue<String> reports = baton.queue("reports", PayloadCodec.utf8());
        WorkQueue<String> idle = baton.queue("idle", PayloadCodec.utf8());
        reports.repeat("yearly {a}", Schedule.fixedRate(Duration.ofDays(365)), Message.of("report"));
        idle.work(WorkerOptions.defaults(), delivery -> {});
        Eventually.expect(
                "both are stored",
                () -> !idle.workers(1).items().isEmpty()
                        && reports.schedules(1).items().stream()
                                .anyMatch(each -> each.nextTick().isPresent()));
        assertThat(run("queues", "list").columns("name")).containsExactly("idle", "reports");

        reports.removeSchedule("yearly {a}");
        assertThat(run("queues", "list").columns("name")).containsExactly("idle");
    }

    private Run answering(String answer, String... args) {
        InputStream keyboard = System.in;
        System.setIn(new ByteArrayInputStream(answer.getBytes(UTF_8)));
        try {
            return run(args);
        } finally {
            System.setIn(keyboard);
        }
    }

    @Test
    void scripts() {
        int count = run("scripts", "list").columns("digest").size();
        assertThat(run("scripts", "show", "lock/acquire").columns("source").get(0))
                .startsWith("-- baton lock/acquire");
        assertThat(run("scripts", "load").code()).isZero();
        assertThat(run("scripts", "flush", "-y").columns("cached")).hasSameSizeAs(servers.dataNodes());
        // Every client checks its primaries and its hints in the background, which may have cached those scripts again.
        assertThat(baton.scripts().exists().values())
                .allSatisfy(cache -> assertThat(cache)
                        .allSatisfy((name, cached) -> assertThat(cached && !name.startsWith("primary/"))
                                .as(name)
                                .isFalse()));
        assertThat(run("scripts", "load").code()).isZero();
        assertThat(run("scripts", "exists").columns("cached")).containsOnly("" + count);
        Assumptions.assumeTrue(servers.dataNodes().get(0).hasFunctions());
        String library = run("scripts", "deploy").columns("library").get(0);
        assertThat(servers.dataNodes())
                .allMatch(node -> node.text("FUNCTION", "LIST").contains(library));
    }

    @Test
    void slowlog() {
        servers.dataNodes().forEach(node -> node.command("CONFIG", "SET", "slowlog-log-slower-than", "0"));
        List.of("a", "b", "c").forEach(name -> baton.counter(name).add(1));
        servers.dataNodes().forEach(node -> node.command("CONFIG", "SET", "slowlog-log-slower-than", "10000"));
        assertThat(run("slowlog").columns("operation", "key"))
                .contains("counter/write " + prefix + ":v1:counter:{a}", "counter/write " + prefix + ":v1:counter:{b}");
    }

    @Test
    void doctor() {
        Server node = servers.dataNodes().get(0);
        servers.dataNodes().forEach(each -> each.command("CONFIG", "SET", "appendonly", "yes"));
        assertThat(run("doctor").code()).isZero();
        node.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
        node.command("CONFIG", "SET", "maxmemory", "1gb");
        Run sick = run("doctor");
        node.command("CONFIG", "SET", "maxmemory-policy", "noeviction");
        assertThat(sick.code()).isOne();
        assertThat(sick.columns("node", "check", "status"))
                .contains("127.0.0.1:" + node.port() + " writes ok")
                .filteredOn(row -> row.endsWith("risk"))
                .containsExactly("127.0.0.1:" + node.port() + " eviction risk");
    }
}
