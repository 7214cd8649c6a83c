package dev.baton.core.counter;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Handover;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.counter.CounterOverflowException;
import dev.baton.counter.DistributedCounter;
import dev.baton.internal.Checks;
import dev.baton.lua.Script;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A counter's handle. Scripts hold a {@code long} as two numbers, the billions and the rest. */
public final class Counter implements DistributedCounter {
    private static final long BILLION = 1_000_000_000;

    private final CallPath path;
    private final Route reads;
    private final Route writes;

    public Counter(CallPath path, String name) {
        this.path = path;
        List<String> keys = List.of(path.keys().key("counter", Checks.name("counter name", name)));
        reads = new Route(Script.COUNTER_GET, Route.Effect.READ, "counter", name, keys, List.of());
        writes = new Route(Script.COUNTER_WRITE, Route.Effect.ONCE, "counter", name, keys, List.of());
    }

    @Override
    public String name() {
        return reads.name();
    }

    @Override
    public long get() {
        return Handover.join(path.call(new Get()));
    }

    @Override
    public void set(long value) {
        Handover.join(path.call(new Write("set", value)));
    }

    @Override
    public long add(long delta) {
        return Handover.join(path.call(new Write("add", delta)));
    }

    @Override
    public Async async() {
        return new Async() {
            @Override
            public CompletableFuture<Long> get() {
                return path.handover().async(path.call(new Get()));
            }

            @Override
            public CompletableFuture<@Nullable Void> set(long value) {
                return path.handover().async(path.call(new Write("set", value)), stored -> null, stored -> {});
            }

            @Override
            public CompletableFuture<Long> add(long delta) {
                return path.handover().async(path.call(new Write("add", delta)));
            }
        };
    }

    @Override
    public String toString() {
        return "counter \"" + name() + "\"";
    }

    /** The product may overflow near the ends of the range, and the sum then wraps back to the right value. */
    private static long read(Reply reply) {
        return reply.number() * BILLION + reply.number();
    }

    private final class Get extends Call<Long> {
        Get() {
            super(reads);
        }

        @Override
        protected void encode(Request request) {
            request.arg("get");
        }

        @Override
        protected Long decode(Reply reply) {
            return read(reply);
        }
    }

    private final class Write extends Call<Long> {
        private final String action;
        private final long operand;

        Write(String action, long operand) {
            super(writes);
            this.action = action;
            this.operand = operand;
        }

        @Override
        protected void encode(Request request) {
            request.arg(action).arg(Math.floorDiv(operand, BILLION)).arg(Math.floorMod(operand, BILLION));
        }

        @Override
        protected Long decode(Reply reply) {
            boolean applied = reply.number() == 1;
            long value = read(reply);
            if (!applied) {
                throw new CounterOverflowException(
                        "Adding " + operand + " to " + Counter.this + " would overflow, so it stays at " + value);
            }
            return value;
        }
    }
}
