package dev.baton.acceptance.combining;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcomes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.Baton;
import dev.baton.DataLoss;
import dev.baton.lock.Lease;
import dev.baton.lua.Script;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Behind a real twemproxy, calls are never combined across objects. */
class ShardingProxyTest {
    private static final int LOCKS = 100;

    @AutoClose
    private static final Deployment FIRST = Deployment.start(STANDALONE);

    @AutoClose
    private static final Deployment SECOND = Deployment.start(STANDALONE);

    private static final List<Server> ONE_SHARD = List.of(FIRST.primary(""));
    private static final List<Server> TWO_SHARDS = List.of(FIRST.primary(""), SECOND.primary(""));

    @TempDir
    Path folder;

    @BeforeEach
    void startAfresh() {
        assumeTrue(Twemproxy.PROGRAM.isPresent(), "Skipped: twemproxy (nutcracker) is not installed");
        for (Server shard : TWO_SHARDS) {
            shard.command("FLUSHALL");
            shard.flushScripts();
        }
    }

    @Test
    void withTwoShardsTheProofFailsAndEachLockHasOneHolder() throws IOException {
        try (Twemproxy proxy = new Twemproxy(folder, TWO_SHARDS);
                Baton client = builder(proxy).connect();
                Baton rival = builder(proxy).combineAcrossObjects(false).connect()) {
            Eventually.expect("the client has looked for its samples on both shards", () -> {
                requireExclusion(client, rival);
                return TWO_SHARDS.stream().allMatch(shard -> hasRun(shard, Script.KEYSPACE_FIND));
            });
            requireExclusion(client, rival);
            assertThat(TWO_SHARDS)
                    .allMatch(shard -> hasRun(shard, Script.LOCK_ACQUIRE))
                    .noneMatch(shard -> hasRun(shard, Script.LOCK_ACQUIRE_MANY));
            assertThat(proxy.hasRefused("WAIT"))
                    .as("whether the samples left it to WAIT to end the proof")
                    .isFalse();
        }
    }

    /** It could gain a second while its connections stay open, as when {@code auto_eject_hosts} brings one back. */
    @Test
    void withOneShardNoCallIsCombinedEither() throws IOException {
        Server shard = ONE_SHARD.get(0);
        try (Twemproxy proxy = new Twemproxy(folder, ONE_SHARD);
                Baton client = builder(proxy).connect();
                Baton rival = builder(proxy).combineAcrossObjects(false).connect()) {
            Eventually.expect("the client has tried WAIT on the proxy", () -> {
                requireExclusion(client, rival);
                assertThat(hasRun(shard, Script.LOCK_ACQUIRE_MANY)).isFalse();
                return proxy.hasRefused("WAIT");
            });
            requireExclusion(client, rival);
            requireExclusion(client, rival);
            assertThat(hasRun(shard, Script.LOCK_ACQUIRE_MANY)).isFalse();
        }
    }

    /** These servers are new, which is not worth a pause here. */
    private static Baton.Builder builder(Twemproxy proxy) {
        return Baton.builder()
                .uri(proxy.uri())
                .backend("jedis")
                .callTimeout(ofSeconds(15))
                .acceptDataLoss(DataLoss.ON_RESTART);
    }

    /** The rival asks for each lock by its own route, so it would get one that a batch has taken on the wrong shard. */
    private static void requireExclusion(Baton client, Baton rival) {
        List<Optional<Lease>> held = tryAll(client);
        assertThat(held).allMatch(Optional::isPresent);
        assertThat(tryAll(rival)).allMatch(Optional::isEmpty);
        assertThat(outcomes(held.stream()
                        .map(lease -> lease.orElseThrow().async().release())
                        .toList()))
                .containsOnly(true);
    }

    private static List<Optional<Lease>> tryAll(Baton client) {
        List<CompletableFuture<Optional<Lease>>> calls;
        // The calls overlap, however fast the servers are.
        TWO_SHARDS.forEach(Server::pause);
        try {
            calls = IntStream.range(0, LOCKS)
                    .mapToObj(n -> client.lock("order-" + n).async().tryAcquire())
                    .toList();
        } finally {
            TWO_SHARDS.forEach(Server::resume);
        }
        return outcomes(calls);
    }

    private static boolean hasRun(Server shard, Script script) {
        return List.of(1L).equals(shard.command("SCRIPT", "EXISTS", script.digest()));
    }
}
