package dev.baton.tck.queue;

import static java.time.Duration.ofHours;

import com.google.common.collect.Maps;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SendResult;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkQueue.Outcome;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Operation;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** A queue of ten messages at most, in which message {@code n} has priority {@code n}, and nothing times out. */
record QueueModel(Map<Integer, QueuedMessage.State> messages, boolean paused) {
    static final QueueModel EMPTY = new QueueModel(Map.of(), false);
    static final Operation<QueueModel> STATS = of(
            "stats()",
            queue -> {
                QueueStats stats = queue.stats();
                return List.of(stats.delayed(), stats.ready(), stats.inFlight(), stats.dead());
            },
            state -> state.answer(
                    Stream.of(QueuedMessage.State.values()).map(state::count).toList()));
    private static final int CAPACITY = 6;

    /** Polls are left out under faults, where one that fails may hold a message for a while and then give it back. */
    static Arbitrary<Operation<QueueModel>> operations(boolean polls) {
        return Combinators.combine(Arbitraries.integers().between(0, 9), Arbitraries.of(true, false, false))
                .flatAs((n, flag) -> {
                    String id = "m" + n;
                    QueuedMessage.State due = flag ? QueuedMessage.State.DELAYED : QueuedMessage.State.READY;
                    Duration delay = flag ? ofHours(1) : Duration.ZERO;
                    Operation<QueueModel> offer = of(
                            "offer(" + id + ", " + due + ")",
                            queue -> queue.offer(Message.of(id)
                                            .withId(id)
                                            .withPriority(n)
                                            .withDelay(delay))
                                    .outcome(),
                            state -> state.messages.containsKey(n)
                                    ? state.answer(SendResult.Outcome.DUPLICATE)
                                    : state.messages.size() >= CAPACITY
                                            ? state.answer(SendResult.Outcome.FULL)
                                            : state.put(n, due, SendResult.Outcome.SENT));
                    return Arbitraries.of(List.of(
                            offer,
                            offer,
                            STATS,
                            polls ? of("poll()", queue -> queue.poll().map(Delivery::id), QueueModel::poll) : offer,
                            of(
                                    "find(" + id + ")",
                                    queue -> queue.find(id).map(QueuedMessage::state),
                                    state -> state.answer(Optional.ofNullable(state.messages.get(n)))),
                            of(
                                    "cancel(" + id + ")",
                                    queue -> queue.cancel(id),
                                    state -> state.change(
                                            n,
                                            new Effect<>(
                                                    new QueueModel(
                                                            Map.copyOf(Maps.filterKeys(
                                                                    state.messages, other -> !other.equals(n))),
                                                            state.paused),
                                                    Outcome.APPLIED))),
                            of(
                                    "reschedule(" + id + ", " + due + ")",
                                    queue -> queue.reschedule(id, delay),
                                    state -> state.change(n, state.put(n, due, Outcome.APPLIED))),
                            of(
                                    flag ? "pause()" : "resume()",
                                    queue -> {
                                        (flag ? (Runnable) queue::pause : (Runnable) queue::resume).run();
                                        return "done";
                                    },
                                    state -> new Effect<>(new QueueModel(state.messages, flag), "done"))));
                });
    }

    private static Operation<QueueModel> of(
            String label, Function<WorkQueue<String>, Object> call, Function<QueueModel, Effect<QueueModel>> model) {
        QueueOptions options =
                QueueOptions.defaults().withVisibilityTimeout(ofHours(1)).withCapacity(CAPACITY);
        return new Operation<>(
                label, (client, name) -> call.apply(client.queue(name, PayloadCodec.utf8(), options)), model);
    }

    private Effect<QueueModel> poll() {
        return messages.keySet().stream()
                .filter(n -> !paused && messages.get(n) == QueuedMessage.State.READY)
                .max(Integer::compare)
                .map(n -> put(n, QueuedMessage.State.IN_FLIGHT, Optional.of("m" + n)))
                .orElse(answer(Optional.empty()));
    }

    private Effect<QueueModel> change(int n, Effect<QueueModel> applied) {
        return !messages.containsKey(n)
                ? answer(Outcome.NOT_FOUND)
                : messages.get(n) == QueuedMessage.State.IN_FLIGHT ? answer(Outcome.WRONG_STATE) : applied;
    }

    private long count(QueuedMessage.State state) {
        return Collections.frequency(messages.values(), state);
    }

    private Effect<QueueModel> put(int n, QueuedMessage.State state, Object result) {
        return new Effect<>(new QueueModel(Operation.with(messages, n, state), paused), result);
    }

    private Effect<QueueModel> answer(Object result) {
        return new Effect<>(this, result);
    }
}
