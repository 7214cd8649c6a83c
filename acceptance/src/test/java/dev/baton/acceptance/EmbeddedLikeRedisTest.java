package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.counter.CounterOverflowException;
import dev.baton.counter.Order;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.server.Deployment;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;

/**
 * The same operations, none of which depends on the time, give the same answers on the embedded backend and on Redis.
 */
class EmbeddedLikeRedisTest {
    private static final Deployment REDIS = Deployment.start(STANDALONE);
    private static final List<Baton> CLIENTS =
            List.of(Baton.connect("embedded:"), Baton.connect(REDIS.uri() + "?backend=jedis"));
    private static final Duration LONG = ofDays(3000);

    private record Operand(Baton baton, String name, String text, long big, int small) {
        RateLimiter limiter() {
            return baton.limiter(
                    name, Limit.fixedWindow(9, LONG), Limit.slidingWindow(7, LONG), Limit.tokenBucket(8, LONG));
        }

        WorkQueue<String> queue() {
            return baton.queue(
                    name,
                    PayloadCodec.utf8(),
                    QueueOptions.defaults().withCapacity(4).withVisibilityTimeout(LONG));
        }

        Order order() {
            return Order.of(text, "buyer", "hat", small);
        }
    }

    private static final List<Function<Operand, Object>> OPERATIONS = List.of(
            o -> o.baton.counter(o.name).add(o.big),
            o -> o.baton.counter(o.name).addOnce(o.text, o.small).value(),
            o -> o.baton.counter(o.name).delete(),
            o -> o.limiter().tryAcquire(o.text, o.small).limits().stream()
                    .map(LimitStatus::remaining)
                    .toList(),
            o -> {
                o.limiter().reserve(o.text, o.small).settle(Math.floorMod(o.big, 6));
                return o.limiter().peek(o.text).remaining();
            },
            o -> o.baton
                    .semaphore(o.name, 5, LeaseOptions.fixedTerm(LONG))
                    .withPermits(o.small)
                    .tryAcquire()
                    .map(lease -> o.big < 0 && lease.release()),
            o -> o.baton.semaphore(o.name, 5).forceRelease(),
            o -> o.baton.latch(o.name, 3, LONG).countDown(o.text),
            o -> o.baton.inventory(o.name).restock("hat", o.small),
            o -> o.baton
                    .inventory(o.name)
                    .withBuyerCap(6)
                    .reserve(o.order(), LONG)
                    .outcome(),
            o -> o.baton.inventory(o.name).deduct(o.order()).outcome(),
            o -> o.baton.inventory(o.name).cancel(o.text).outcome(),
            o -> o.baton.inventory(o.name).setOnHand(o.text, "hat", o.small).outcome(),
            o -> o.baton
                    .inventory(o.name)
                    .refundPart("r" + o.small, o.text, o.order().items())
                    .outcome(),
            o -> o.baton.ledger(o.name).open(o.text, -3),
            o -> o.baton.ledger(o.name).withdraw("m" + o.big, o.text, o.small),
            o -> o.baton.deduplicator(o.name, LONG).firstSeen(o.text),
            o -> o.queue()
                    .offer(Message.of(o.text).withId(o.text).withPriority(o.small))
                    .outcome(),
            o -> o.queue()
                    .poll()
                    .map(delivery -> delivery.payload() + (o.big < 0 ? delivery.ack() : delivery.deadLetter(o.text))),
            o -> o.queue().cancel(o.text),
            o -> o.queue().purgeDeadLetters());

    record Step(int operation, String text, long big, int small) {
        Object on(Baton baton, String name) {
            try {
                return OPERATIONS.get(operation).apply(new Operand(baton, name, text, big, small));
            } catch (CounterOverflowException e) {
                return "overflow";
            }
        }
    }

    @Provide
    Arbitrary<List<Step>> programs() {
        return Combinators.combine(
                        Arbitraries.of(
                                IntStream.range(0, OPERATIONS.size()).boxed().toList()),
                        Arbitraries.of("a", "b c", "é\0", "{7}", "1e3"),
                        Arbitraries.longs(),
                        Arbitraries.integers().between(1, 4))
                .as(Step::new)
                .list()
                .ofMinSize(40)
                .ofMaxSize(100);
    }

    @Property(tries = 40)
    void answersAreTheSame(@ForAll("programs") List<Step> program) {
        String name = UUID.randomUUID().toString();
        program.forEach(step ->
                assertThat(step.on(CLIENTS.get(0), name)).as("%s", step).isEqualTo(step.on(CLIENTS.get(1), name)));
    }

    @AfterContainer
    static void stop() {
        CLIENTS.forEach(Baton::close);
        REDIS.close();
    }
}
