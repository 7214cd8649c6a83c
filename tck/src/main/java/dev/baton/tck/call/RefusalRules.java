package dev.baton.tck.call;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.slidingWindow;
import static dev.baton.limit.Limit.tokenBucket;
import static dev.baton.lock.LeaseOptions.renewing;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static dev.baton.tck.stage.Need.REAL_SERVER;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Maps;
import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.Credentials;
import dev.baton.counter.DistributedCounter;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.server.Server;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The rules for a server that refuses some of what it is asked. */
public final class RefusalRules {
    private static final String NAME = "refused";
    private static final Duration PATIENCE = ofSeconds(8);

    /** A write of each family. */
    private static final List<Consumer<Baton>> WRITES = List.of(
            client -> client.counter(NAME).add(1),
            // A lease that renewed itself would write while a rule compares the keys.
            client -> client.lock(NAME, LeaseOptions.fixedTerm(ofDays(1))).tryAcquire(),
            client -> queue(client).send("job"),
            client -> client.limiter(
                            NAME,
                            fixedWindow(99, ofDays(1)),
                            slidingWindow(99, ofDays(1)),
                            tokenBucket(99, ofDays(365)))
                    .tryAcquire("user"));

    @Rule(
            id = "REFUSAL-1",
            scenario = "A3",
            needs = OWN_SERVER,
            text = "Everything works for an ACL user who has only Baton's prefix, no admin commands and no pub/sub.")
    public void restrictedUser(Stage stage) {
        Credentials user = stage.restrictedUser();
        Tally tally = new Tally(stage);
        Baton client = stage.client(builder -> builder.credentials(() -> user).listener(tally));
        Lease first = client.lock("line").acquire();
        CompletableFuture<Lease> waiter = client.lock("line").async().acquire();
        var poll = queue(client).async().poll(PATIENCE);
        tally.await("lock/acquire", 2);
        tally.await("queue/claim", 1);
        WRITES.forEach(write -> write.accept(client));
        assertThat(first.release()).isTrue();
        assertThat(outcome(waiter).release()).isTrue();
        assertThat(outcome(poll).orElseThrow().ack()).isTrue();
        assertThat(client.counter(NAME).get()).isOne();
    }

    @Rule(
            id = "REFUSAL-2",
            scenario = "A4",
            needs = OWN_SERVER,
            text =
                    "When memory is full, a write fails with that reason and changes nothing, and renewals, releases and acknowledgements still work.")
    public void memoryFull(Stage stage) {
        Tally tally = new Tally(stage);
        Baton client = stage.client(builder -> builder.listener(tally));
        queue(client).send("job");
        Delivery<String> delivery = queue(client).poll().orElseThrow();
        Lease lease = client.lock("held", renewing(ofSeconds(3))).acquire();
        stage.server().fillMemory();
        stage.<AutoCloseable>closing(stage.server()::freeMemory);
        tally.await("lock/renew", 1);
        assertThat(lease.release()).isTrue();
        assertThat(delivery.ack()).isTrue();
        Map<String, String> before = contents(stage);
        for (Consumer<Baton> write : WRITES) {
            assertThatThrownBy(() -> write.accept(client))
                    .isInstanceOf(BatonException.class)
                    .hasMessageContaining("OOM");
        }
        // Where the driver may have sent the acquire twice, it is withdrawn, which leaves a receipt.
        boolean withdraws = stage.backend().mayResend();
        assertThat(before)
                .containsAllEntriesOf(Maps.filterKeys(
                        contents(stage), key -> !(withdraws && key.contains(":lock:{" + NAME + "}:receipt:"))));
    }

    @Rule(
            id = "REFUSAL-3",
            scenario = "A4",
            needs = REAL_SERVER,
            text = "A write that meets a key of the wrong type fails with that reason, and is not half applied.")
    public void wrongType(Stage stage) {
        Baton client = stage.client();
        for (Consumer<Baton> write : WRITES) {
            write.accept(client);
            List<Throwable> failures = new ArrayList<>();
            for (String spoiled : stage.keys().keySet()) {
                stage.keys().keySet().forEach(key -> stage.command("DEL", key));
                stage.command("XADD", spoiled, "*", "not", "Baton's");
                Map<String, String> before = contents(stage);
                Throwable failure = catchThrowable(() -> write.accept(client));
                if (failure != null) {
                    failures.add(failure);
                    assertThat(failure).isInstanceOf(BatonException.class).hasMessageContaining("WRONGTYPE");
                    assertThat(contents(stage)).isEqualTo(before);
                }
            }
            assertThat(failures).isNotEmpty();
            stage.keys().keySet().forEach(key -> stage.command("DEL", key));
        }
    }

    @Rule(
            id = "REFUSAL-4",
            scenario = "A4",
            needs = OWN_SERVER,
            text =
                    "A write to a read-only server fails with that reason and changes nothing, or succeeds if the server is promoted in time.")
    public void readOnly(Stage stage) throws IOException {
        // A primary that never answers, so that the replica keeps its data.
        var primary = stage.closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        requireRiddenOut(
                stage,
                "READONLY",
                () -> stage.command("REPLICAOF", Server.HOST, Integer.toString(primary.getLocalPort())),
                () -> stage.command("REPLICAOF", "NO", "ONE"));
    }

    @Rule(
            id = "REFUSAL-5",
            scenario = "A4",
            needs = OWN_SERVER,
            text = "So does a write to a server that is busy with another's script.")
    public void busy(Stage stage) {
        stage.command("CONFIG", "SET", "lua-time-limit", "100");
        stage.<AutoCloseable>closing(() -> stage.command("CONFIG", "SET", "lua-time-limit", "5000"));
        Server server = stage.server();
        requireRiddenOut(
                stage,
                "BUSY",
                () -> {
                    stage.background(() -> catchThrowable(() -> server.command("EVAL", "while true do end", "0")));
                    stage.await("the server is busy", () -> catchThrowable(() -> server.command("PING")) != null);
                },
                () -> server.command("SCRIPT", "KILL"));
    }

    private static void requireRiddenOut(Stage stage, String reason, Runnable begin, Runnable end) {
        DistributedCounter hasty =
                stage.client(builder -> builder.callTimeout(ofSeconds(1))).counter(NAME);
        DistributedCounter patient =
                stage.client(builder -> builder.callTimeout(ofSeconds(15))).counter(NAME);
        CompletableFuture<Long> waiting;
        try {
            begin.run();
            waiting = patient.async().add(1);
            assertThatThrownBy(() -> hasty.add(100))
                    .isInstanceOf(BatonException.class)
                    .hasMessageContaining(reason);
        } finally {
            end.run();
        }
        assertThat(outcome(waiting)).isOne();
    }

    private static WorkQueue<String> queue(Baton client) {
        return client.queue(NAME, PayloadCodec.utf8());
    }

    private static Map<String, String> contents(Stage stage) {
        return stage.keys().keySet().stream()
                .collect(Collectors.toMap(key -> key, key -> String.valueOf(stage.command("DUMP", key))));
    }

    @Rule(
            id = "REFUSAL-6",
            scenario = "A4",
            needs = OWN_SERVER,
            text = "So does a write to a server that is loading its data.")
    public void loading(Stage stage) {
        Server server = stage.server();
        if (!server.hasFunctions()) {
            stage.skip("Redis 6 cannot be made to answer often enough while it loads");
        }
        server.command("EVAL", "for i = 1, 3000 do redis.call('SET', 'filler' .. i, string.rep(i, 100)) end", "0");
        server.command("CONFIG", "SET", "key-load-delay", "1000");
        server.command("CONFIG", "SET", "loading-process-events-interval-bytes", "1024");
        server.command("CONFIG", "SET", "appendonly", "no");
        server.command("CONFIG", "REWRITE");
        server.command("SAVE");
        requireRiddenOut(
                stage,
                "LOADING",
                () -> {
                    stage.background(Executors.callable(server::restart));
                    stage.await(
                            "the server is loading",
                            () -> String.valueOf(catchThrowable(() -> server.command("DBSIZE")))
                                    .contains("LOADING"));
                },
                () -> {});
    }
}
