package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;

import dev.baton.queue.Delivery;
import dev.baton.queue.Throughput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What must hold of one queue's messages, judged by what its senders and consumers have seen. */
final class MessageChecks {
    /** The server keeps a message's times in whole milliseconds. */
    private static final long ROUNDING = 2 * MILLISECOND;

    private final Simulation run;
    private final long visibility;
    private final Map<String, Sent> byPayload = new LinkedHashMap<>();

    private record Sent(Call<?> call, long delay, List<Received> deliveries) {}

    /** One delivery, and what its consumer has done with it. */
    static final class Received {
        final Delivery<String> delivery;

        /** Whether it has asked that the message be delivered again. */
        boolean retried;

        /** Whether it has sent an acknowledgement, which may have failed. */
        boolean finished;

        /** Whether it was told that its acknowledgement has removed the message. */
        boolean removed;

        private Received(Delivery<String> delivery) {
            this.delivery = delivery;
        }

        private long time() {
            return Scheduler.timeOf(delivery.deliveredAt());
        }

        @Override
        public String toString() {
            return delivery.payload() + " as " + delivery.id() + ", attempt " + delivery.attempt() + " at "
                    + Trace.seconds(time());
        }
    }

    MessageChecks(Simulation run, long visibility) {
        this.run = run;
        this.visibility = visibility;
    }

    void sent(String payload, long delay, Call<?> call) {
        byPayload.put(payload, new Sent(call, delay, new ArrayList<>()));
    }

    Received received(ClientProcess client, Delivery<String> delivery) {
        Received received = new Received(delivery);
        run.trace.add(() -> client + " receives " + received);
        Sent sent = byPayload.get(delivery.payload());
        run.trace.require(
                received.time() + ROUNDING >= sent.call.start + sent.delay, () -> "Delivered early: " + received);
        for (Received other : sent.deliveries) {
            boolean isLater = Math.abs(received.time() - other.time()) < ROUNDING
                    ? delivery.attempt() > other.delivery.attempt()
                    : received.time() > other.time();
            requireInTurn(sent, isLater ? other : received, isLater ? received : other);
        }
        sent.deliveries.add(received);
        return received;
    }

    /** Returns the messages that were surely sent, and that no consumer has finished. */
    List<String> unfinished() {
        return byPayload.keySet().stream()
                .filter(payload -> {
                    Sent sent = byPayload.get(payload);
                    return sent.call.isAnswered()
                            && !run.faults.mayHaveLost(sent.call.start, sent.call.end)
                            && sent.deliveries.stream().noneMatch(received -> received.finished);
                })
                .toList();
    }

    /** A send that "did not happen" has no delivery. */
    void requireNoneRefused() {
        byPayload
                .values()
                .forEach(sent -> run.check(
                        !sent.call.isRefused()
                                || sent.deliveries.isEmpty()
                                || run.faults.mayHaveLost(sent.call.start, sent.call.end),
                        () -> "A message was delivered, though its send did not happen: " + sent.call));
    }

    /** In the end each message that was delivered has been acknowledged, and counted once whatever was repeated. */
    void requireCompleted(List<Throughput> throughput) {
        long completed = throughput.stream().mapToLong(Throughput::completed).sum();
        long delivered = byPayload.values().stream()
                .filter(sent -> !sent.deliveries.isEmpty())
                .count();
        run.check(
                completed == delivered || run.faults.hasRestarted(),
                () -> "The throughput has " + completed + " completed messages, of " + delivered);
    }

    private void requireInTurn(Sent sent, Received first, Received second) {
        if (first.time() <= run.faults.restartedAt() && run.faults.restartedAt() <= second.time() + ROUNDING) {
            return;
        }
        Supplier<String> both = () -> first + ", and " + second + ", sent by " + sent.call;
        run.trace.require(
                first.delivery.id().equals(second.delivery.id()), () -> "A message was added twice: " + both.get());
        run.trace.require(
                first.delivery.attempt() < second.delivery.attempt(),
                () -> "An attempt was not counted: " + both.get());
        run.trace.require(
                first.retried || second.time() + ROUNDING >= first.time() + visibility,
                () -> "A hidden message was delivered: " + both.get());
        run.trace.require(!first.removed, () -> "Delivered after its acknowledgement: " + both.get());
    }
}
