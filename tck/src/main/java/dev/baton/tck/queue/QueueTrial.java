package dev.baton.tck.queue;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.history.Call;
import dev.baton.tck.history.History;
import dev.baton.tck.history.Property;
import dev.baton.tck.history.Trial;
import dev.baton.tck.server.Eventually;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** Sends, polls and acknowledgements that are prompt, late or never made. Each message has a payload of its own. */
final class QueueTrial implements Trial<QueueTrial.Step> {
    private static final Duration VISIBILITY = ofMillis(30);
    // The server counts whole milliseconds.
    private static final Duration ROUNDING = ofMillis(2);

    enum Verb {
        SEND,
        CONSUME,
        CONSUME_SLOWLY,
        ABANDON
    }

    /** {@code millis} is a send's delay or a poll's wait. */
    record Step(Verb verb, int millis) {}

    sealed interface Operation {}

    record Send(String payload, int delayMillis) implements Operation {}

    record Poll(int waitMillis) implements Operation {}

    record Ack(String payload, int attempt) implements Operation {}

    private record Received(String payload, String id, int attempt) {}

    private final String name;
    private final History<Operation> history;
    private final AtomicInteger sends = new AtomicInteger();

    QueueTrial(String name, History<Operation> history) {
        this.name = name;
        this.history = history;
    }

    static Arbitrary<Step> steps() {
        Arbitrary<Verb> verbs = Arbitraries.frequency(
                Tuple.of(5, Verb.SEND),
                Tuple.of(4, Verb.CONSUME),
                Tuple.of(1, Verb.CONSUME_SLOWLY),
                Tuple.of(1, Verb.ABANDON));
        return Combinators.combine(verbs, Arbitraries.of(0, 0, 15)).as(Step::new);
    }

    @Override
    public void perform(Baton client, int thread, Step step) {
        WorkQueue<String> queue = QueueRules.queue(client, name, VISIBILITY);
        if (step.verb == Verb.SEND) {
            Send send = new Send("m" + sends.incrementAndGet(), step.millis);
            history.record(thread, send, () -> queue.sendAfter(send.payload, ofMillis(step.millis)));
        } else {
            consume(queue, thread, step);
        }
    }

    private boolean consume(WorkQueue<String> queue, int thread, Step step) {
        Optional<Delivery<String>> next = history.record(
                        thread,
                        new Poll(step.millis),
                        () -> queue.poll(ofMillis(step.millis)),
                        polled -> polled.<Object>map(it -> new Received(it.payload(), it.id(), it.attempt()))
                                .orElse("none"))
                .flatMap(polled -> polled);
        next.filter(delivery -> step.verb != Verb.ABANDON).ifPresent(delivery -> {
            Eventually.sleep(step.verb == Verb.CONSUME_SLOWLY ? VISIBILITY.plusMillis(5) : Duration.ZERO);
            history.record(thread, new Ack(delivery.payload(), delivery.attempt()), delivery::ack);
        });
        return next.isPresent();
    }

    @Override
    public void check(Baton observer) {
        // Whatever is left falls due within one visibility timeout, so the first empty poll after that ends the queue.
        Eventually.sleep(VISIBILITY.plus(ROUNDING));
        WorkQueue<String> queue = QueueRules.queue(observer, name, ofMinutes(1));
        int left = sends.get();
        while (left >= 0 && consume(queue, Property.OBSERVER, new Step(Verb.CONSUME, 0))) {
            left--;
        }
        List<Call<Operation>> calls = history.calls();
        for (Call<Operation> call : calls) {
            if (call.operation() instanceof Send send) {
                check(call, send, calls);
            }
        }
    }

    private void check(Call<Operation> sending, Send send, List<Call<Operation>> calls) {
        List<Call<Operation>> deliveries = calls.stream()
                .filter(call -> call.result() instanceof Received it && it.payload.equals(send.payload))
                .sorted(Comparator.comparingInt(call -> received(call).attempt))
                .toList();
        List<Call<Operation>> acks = calls.stream()
                .filter(call -> call.operation() instanceof Ack ack && ack.payload.equals(send.payload))
                .filter(call -> call.mayHaveHappened() && !call.result().equals(false))
                .toList();
        List<Call<Operation>> removals = acks.stream().filter(Call::returned).toList();
        history.require(!sending.returned() || !acks.isEmpty(), "A message was lost", List.of(sending));
        history.require(sending.mayHaveHappened() || deliveries.isEmpty(), "A refused send was delivered", deliveries);
        history.require(removals.size() <= 1, "A message was removed twice", removals);

        Call<Operation> previous = sending;
        for (Call<Operation> delivery : deliveries) {
            Received it = received(delivery);
            List<Call<Operation>> pair = List.of(previous, delivery);
            Duration hidden = ofMillis(send.delayMillis);
            if (previous.result() instanceof Received before) {
                hidden = VISIBILITY;
                history.require(it.id.equals(before.id), "A message was added twice", pair);
                history.require(it.attempt > before.attempt, "An attempt was not counted", pair);
            }
            history.require(
                    !sending.returned() || it.id.equals(sending.result()),
                    "A message changed its id",
                    List.of(sending, delivery));
            history.require(
                    delivery.end() - previous.start() >= hidden.minus(ROUNDING).toNanos(),
                    "A message was delivered early",
                    pair);
            for (Call<Operation> removal : removals) {
                history.require(
                        !removal.precedes(delivery) && it.attempt <= ((Ack) removal.operation()).attempt,
                        "A message was delivered after the attempt that removed it",
                        List.of(removal, delivery));
            }
            previous = delivery;
        }
    }

    private static Received received(Call<Operation> delivery) {
        return (Received) delivery.result();
    }
}
