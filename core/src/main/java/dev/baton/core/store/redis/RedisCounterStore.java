package dev.baton.core.store.redis;

import dev.baton.core.async.Deadline;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.store.CounterStore;
import dev.baton.core.store.ObjectName;
import dev.baton.counter.CounterOverflowException;
import dev.baton.counter.DistributedCounter.AddResult;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** A counter's calls, to the scripts {@code counter/get} and {@code counter/write}. */
final class RedisCounterStore implements CounterStore {
    // What counter/write says of each entry.
    private static final int APPLIED = 0;
    private static final int DUPLICATE = 1;
    private static final int CONFLICT = 2;
    private static final int OVERFLOW = 4;

    /** It stands in place of all those. */
    private static final int ALL_ADDED = 5;

    private final CallPath path;
    private final String key;
    private final Route reads;
    private final Route writes;

    private record Written(int code, long value) {
        boolean applied() {
            return code == APPLIED;
        }

        OptionalLong ifApplied() {
            return applied() ? OptionalLong.of(value) : OptionalLong.empty();
        }

        AddResult asAddResult() {
            return new Added(
                    switch (code) {
                        case APPLIED -> AddResult.Outcome.APPLIED;
                        case DUPLICATE -> AddResult.Outcome.DUPLICATE;
                        case CONFLICT -> AddResult.Outcome.CONFLICT;
                        default -> throw new IllegalStateException("An addition has the code " + code);
                    },
                    value);
        }
    }

    private record Added(AddResult.Outcome outcome, long value) implements AddResult {}

    /** Reads a batch's reply, entry by entry. Where all have added, it gives only the value before them. */
    private static final class WriteReply {
        private final boolean allAdded;
        private long value;

        WriteReply(Reply reply) {
            allAdded = reply.skip(ALL_ADDED);
            value = allAdded ? reply.number() : 0;
        }

        Written next(Reply reply, long operand) {
            if (!allAdded) {
                return new Written((int) reply.number(), reply.decimalLong());
            }
            value += operand;
            return new Written(APPLIED, value);
        }
    }

    RedisCounterStore(CallPath path, Keyspace keys, ObjectName name, Duration expiry, Duration retention) {
        this.path = path;
        key = keys.key(name);
        reads = Route.of(Script.COUNTER_GET, Route.Effect.READ, name, List.of(key));
        writes = reads.to(Script.COUNTER_WRITE, Route.Effect.WITH_RECEIPT, expiry.toMillis(), retention.toMillis());
    }

    @Override
    public CompletableFuture<Long> get(Deadline deadline) {
        return path.submit(new Call<Long>(reads, request -> {}, reply -> reply.header(Long.class, Reply::decimalLong))
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<?> set(long value) {
        return path.submit(write("set", value, request -> {}, Written::value));
    }

    @Override
    public CompletableFuture<Long> add(long delta) {
        return path.submit(write("add", delta, request -> {}, Written::value));
    }

    @Override
    public CompletableFuture<OptionalLong> addWithin(long delta, long min, long max) {
        return path.submit(write("within", delta, request -> request.arg(min).arg(max), Written::ifApplied));
    }

    @Override
    public CompletableFuture<OptionalLong> addIfPresent(long delta) {
        return path.submit(write("present", delta, request -> {}, Written::ifApplied));
    }

    @Override
    public CompletableFuture<AddResult> addOnce(String idempotencyKey, long delta) {
        String record = key + ":once:" + idempotencyKey;
        return path.submit(write("once", delta, request -> request.key(record), Written::asAddResult));
    }

    @Override
    public CompletableFuture<Boolean> compareAndSet(long expected, long value, Deadline deadline) {
        return path.submit(write("swap", value, request -> request.arg(expected), Written::applied)
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Long> getAndReset() {
        return path.submit(write("reset", 0, request -> {}, Written::value));
    }

    @Override
    public CompletableFuture<Boolean> delete() {
        return path.submit(write("delete", 0, request -> {}, Written::applied));
    }

    /** An entry is an action, its operand, and whatever {@code rest} adds. */
    private <T> Call<T> write(String action, long operand, Consumer<Request> rest, Function<Written, T> toAnswer) {
        return new Call<>(writes, request -> rest.accept(request.arg(action).arg(operand)), reply -> {
            Written written = reply.header(WriteReply.class, WriteReply::new).next(reply, operand);
            if (written.code == OVERFLOW) {
                throw new CounterOverflowException(
                        "Adding " + operand + " to " + writes + " would overflow, so it stays at " + written.value);
            }
            return toAnswer.apply(written);
        });
    }
}
