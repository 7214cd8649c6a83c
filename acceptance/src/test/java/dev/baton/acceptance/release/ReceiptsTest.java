package dev.baton.acceptance.release;

import static dev.baton.tck.server.Eventually.expect;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.baton.Baton;
import dev.baton.core.Batons;
import dev.baton.jedis.JedisBackendProvider;
import dev.baton.lock.Lease;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.script.LuaScript;
import dev.baton.tck.server.Server;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/**
 * Main repeats a call of the first release under that call's id, gets its answer, and changes nothing.
 *
 * <p>Ledgers and inventories are left out: their replies start with a version now, which is harmless, since only its
 * writer ever reads a receipt. What others read of them is the record of an id, which {@link SharedDataTest} covers.
 */
class ReceiptsTest {
    @RegisterExtension
    static final TwoReleases RELEASES = new TwoReleases();

    private Impersonator backend;

    @AutoClose
    private Baton baton;

    @AutoClose
    private Jedis jedis;

    @BeforeEach
    void connect() {
        backend = new Impersonator(
                new JedisBackendProvider().open(RELEASES.redis().endpoint()));
        baton = Batons.builder(backend).connect();
        jedis = new Jedis(Server.HOST, RELEASES.redis().primary("").port());
    }

    /** What a call of the first release answered, and the receipt that it left. */
    private record Written<R>(R answer, String receipt) {}

    private <T, R> Written<R> write(Remote<T> old, Step<T, R> step) {
        Set<String> before = jedis.keys("*:receipt:*");
        R answer = old.call(step);
        return new Written<>(answer, Iterables.getOnlyElement(Sets.difference(jedis.keys("*:receipt:*"), before)));
    }

    private <R> R repeat(String receipt, Step<Baton, R> step) throws Exception {
        backend.nextCallUses(receipt);
        R answer = step.apply(baton);
        assertThat(backend.finish()).as("main's call has such a receipt").isTrue();
        return answer;
    }

    /** Runs a step in the first release and again in main, and returns the answer that both got. */
    private <R> R twice(Step<Baton, R> step) throws Exception {
        Written<R> first = write(RELEASES.old(), step);
        assertThat(repeat(first.receipt(), step)).isEqualTo(first.answer());
        return first.answer();
    }

    @Test
    void add() throws Exception {
        long views = twice(client -> client.counter("views").add(5));
        assertThat(views).isEqualTo(5);
        assertThat(baton.counter("views").get()).isEqualTo(5);
    }

    @Test
    void script() throws Exception {
        String source = "return redis.call('INCR', KEYS[1])";
        long runs = twice(client -> client.scripts()
                .run(LuaScript.of("count", source).atMostOnce(), List.of("runs"))
                .asLong());
        assertThat(runs).isOne();
        assertThat(jedis.get("runs")).isEqualTo("1");
    }

    @Test
    void sendAndPoll() throws Exception {
        Step<Baton, WorkQueue<String>> mail = client -> client.queue("mail", PayloadCodec.utf8());
        String id = twice(client -> mail.apply(client).send("welcome"));
        assertThat(mail.apply(baton).stats().ready()).isOne();
        String delivered =
                twice(client -> mail.apply(client).poll().orElseThrow().id());
        assertThat(delivered).isEqualTo(id);
    }

    enum Settlement {
        ACK,
        RETRY,
        DEAD_LETTER;

        boolean apply(Delivery<String> delivery) {
            return switch (this) {
                case ACK -> delivery.ack();
                case RETRY -> delivery.retryAfter(ofDays(1), "not now");
                case DEAD_LETTER -> delivery.deadLetter("no way");
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void settlement(Settlement settlement) throws Exception {
        String name = settlement.name();
        baton.queue(name, PayloadCodec.utf8()).send("parcel");
        Set<String> before = jedis.keys("*:receipt:*");
        Remote<Delivery<String>> delivery = RELEASES.old()
                .keep(client -> client.queue(name, PayloadCodec.utf8()).poll().orElseThrow());
        String claim = Iterables.getOnlyElement(Sets.difference(jedis.keys("*:receipt:*"), before));
        Delivery<String> copy = repeat(
                claim, client -> client.queue(name, PayloadCodec.utf8()).poll().orElseThrow());

        assertThat(delivery.call(settlement::apply)).isTrue();
        assertThat(settlement.apply(copy)).isTrue();
    }

    @Test
    void aTicketThatWasAskedGivesTheSameGrant() throws Exception {
        Written<Long> grant =
                write(RELEASES.old(), client -> client.lock("asked").acquire().fencingToken());
        long token = repeat(
                grant.receipt(),
                client -> client.lock("asked").tryAcquire().orElseThrow().fencingToken());
        assertThat(token).isEqualTo(grant.answer());
    }

    @Test
    void aTicketThatWasReleasedSaysSoAgain() throws Exception {
        Written<Boolean> released = write(
                RELEASES.old(), client -> client.lock("released").acquire().release());
        Lease lease = baton.lock("released").acquire();
        assertThat(this.<Boolean>repeat(released.receipt(), client -> lease.release()))
                .isTrue();
    }

    @Test
    void aTicketThatWasWithdrawnGetsNoGrant() throws Exception {
        Lease holder = baton.lock("withdrawn").acquire();
        String ticket = write(
                        RELEASES.old(),
                        client -> client.lock("withdrawn")
                                .tryAcquireWithin(ofMillis(500))
                                .isPresent())
                .receipt();
        expect("it has left the line", () -> "withdrawn".equals(jedis.get(ticket)));
        holder.release();

        // Told that the id is spent, the client asks again under one of its own.
        repeat(ticket, client -> client.lock("withdrawn").acquire());
        assertThat(jedis.hkeys("baton:v1:lock:{withdrawn}")).hasSize(2).noneMatch(ticket::endsWith);
    }
}
