package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;

import dev.baton.queue.Delivery;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What must hold of one group, judged by what its callers have seen. All its messages are sent with one priority and no
 * delay. A restart excuses whatever it may have lost.
 */
final class MessageGroupChecks {
    /** The server keeps a message's times in whole milliseconds. */
    private static final long ROUNDING = 2 * MILLISECOND;

    final String name;
    final List<Call<?>> pauses = new ArrayList<>();
    final List<Call<?>> resumes = new ArrayList<>();
    final List<Call<?>> cancels = new ArrayList<>();

    private final Simulation run;
    private final long visibility;
    private final int cap;
    private final Map<String, Call<?>> sends = new LinkedHashMap<>();
    private final List<Received> deliveries = new ArrayList<>();
    private final List<PutOff> putOff = new ArrayList<>();

    private record PutOff(Call<Boolean> call, long delay) {}

    /** One delivery, and what its consumer has done with it. */
    static final class Received {
        final Delivery<String> delivery;
        final long time;

        /** When its consumer began to settle it. */
        long settledAt = Faults.NEVER;

        /** Whether it has sent an acknowledgement, which may have failed. */
        boolean finished;

        private Received(Delivery<String> delivery) {
            this.delivery = delivery;
            time = Scheduler.timeOf(delivery.deliveredAt());
        }

        @Override
        public String toString() {
            return delivery.payload() + ", attempt " + delivery.attempt() + " at " + Trace.seconds(time);
        }
    }

    MessageGroupChecks(Simulation run, String name, long visibility, int cap) {
        this.run = run;
        this.name = name;
        this.visibility = visibility;
        this.cap = cap;
    }

    void sent(String payload, Call<?> call) {
        sends.put(payload, call);
    }

    Received received(ClientProcess client, Delivery<String> delivery) {
        Received received = new Received(delivery);
        run.trace.add(() -> client + " receives " + received);
        deliveries.add(received);
        return received;
    }

    void putOff(Call<Boolean> call, long delay) {
        putOff.add(new PutOff(call, delay));
    }

    /** Returns the messages that were surely sent and not cancelled, and that no consumer has finished. */
    List<String> unfinished() {
        return sends.keySet().stream()
                .filter(payload -> {
                    Call<?> send = sends.get(payload);
                    return send.isAnswered()
                            && !run.faults.mayHaveLost(send.start, send.end)
                            && !mayHaveRun(cancels, send.start, Faults.NEVER)
                            && deliveries.stream()
                                    .noneMatch(each -> each.finished
                                            && each.delivery.payload().equals(payload));
                })
                .toList();
    }

    void requireSafety() {
        for (Received received : deliveries) {
            requireWithinCap(received);
            requireNotHeld(received);
            if (cap == 1) {
                requireInOrder(received);
            }
        }
    }

    private void requireWithinCap(Received received) {
        List<Received> inFlight = deliveries.stream()
                .filter(other -> other.time <= received.time
                        && received.time + ROUNDING < Math.min(other.settledAt, other.time + visibility)
                        && !restartedBetween(other.time, received.time))
                .toList();
        run.check(inFlight.size() <= cap, () -> "A group is over its cap of " + cap + ": " + inFlight);
    }

    private void requireInOrder(Received received) {
        Call<?> send = sends.get(received.delivery.payload());
        for (Received earlier : deliveries) {
            Call<?> itsSend = sends.get(earlier.delivery.payload());
            boolean hasOvertaken = earlier.time < received.time && send.latest() < itsSend.start;
            run.check(
                    !hasOvertaken || restartedBetween(earlier.time, received.time),
                    () -> "A message was overtaken in its group: " + received + ", by " + earlier);
        }
    }

    private void requireNotHeld(Received received) {
        for (Call<?> pause : pauses) {
            run.check(!holds(pause, received), () -> "Delivered in a pause: " + received + ", after " + pause);
        }
        for (PutOff each : putOff) {
            // A group that has no message left forgets that it was put off.
            boolean isHeld = Boolean.TRUE.equals(each.call.answer)
                    && holds(each.call, received)
                    && received.time + ROUNDING < each.call.start + each.delay
                    && !mayHaveRun(cancels, each.call.start, received.time + ROUNDING);
            run.check(!isHeld, () -> "Delivered while its group was put off: " + received + ", after " + each.call);
        }
    }

    /** Returns whether a call that stops the group surely came before a delivery, and no resume came between. */
    private boolean holds(Call<?> stop, Received received) {
        return stop.isAnswered()
                && stop.end < received.time
                && !restartedBetween(stop.start, received.time)
                && !mayHaveRun(resumes, stop.start, received.time + ROUNDING);
    }

    private static boolean mayHaveRun(List<Call<?>> calls, long from, long until) {
        return calls.stream().anyMatch(call -> call.start <= until && from <= call.latest());
    }

    private boolean restartedBetween(long from, long until) {
        return from <= run.faults.restartedAt() && run.faults.restartedAt() <= until + ROUNDING;
    }
}
