package dev.baton.core.counter;

import static com.google.common.base.Preconditions.checkState;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Form;
import dev.baton.core.call.Handover;
import dev.baton.core.call.Route;
import dev.baton.counter.Deduplicator;
import dev.baton.internal.Checks;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A deduplicator's handle. Each of its keys is an object of its own, so they spread over a Cluster. */
public final class DeduplicatorHandle implements Deduplicator {
    private static final byte[] NOTHING = {};

    private final CallPath path;
    private final String name;
    private final Duration window;

    public DeduplicatorHandle(CallPath path, String name, Duration window) {
        this.path = path;
        this.name = Checks.name("deduplicator name", name);
        this.window = Checks.period("window", window);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean firstSeen(String key) {
        return Handover.join(calls(false).firstSeen(key));
    }

    @Override
    public Attempt begin(String key, Duration timeout) {
        return Handover.join(calls(false).begin(key, timeout));
    }

    @Override
    public Async async() {
        return calls(true);
    }

    @Override
    public String toString() {
        return "deduplicator \"" + name + "\"";
    }

    private Async calls(boolean async) {
        return new Async() {
            @Override
            public CompletableFuture<Boolean> firstSeen(String key) {
                return new Form(path, async)
                        .alone(new Entry(route(key), path.newId()).change("first", window, NOTHING));
            }

            @Override
            public CompletableFuture<Attempt> begin(String key, Duration timeout) {
                Entry entry = new Entry(route(key), path.newId());
                Consumer<Attempt> giveBack = attempt -> {
                    if (attempt.status() == Status.STARTED) {
                        path.send(entry.change("abandon", window, NOTHING));
                    }
                };
                Call<Attempt> call = path.alone(entry.<Attempt>call(
                                "begin",
                                Checks.period("timeout", timeout),
                                NOTHING,
                                (status, result) -> new Begun(entry, status, result))
                        .ifAbandoned(giveBack));
                return async ? path.handover().async(call, attempt -> attempt, giveBack) : call;
            }
        };
    }

    private Route route(String key) {
        return Route.of(
                Script.DEDUP_WRITE,
                Route.Effect.ONCE,
                "deduplicator",
                name,
                List.of(path.keys().key("dedup", name, Checks.name("key", key))));
    }

    /** One key, and the id of one attempt at it. */
    private record Entry(Route route, String id) {
        <T> Call<T> call(String action, Duration time, byte[] result, BiFunction<Status, byte[], T> decode) {
            return new Call<T>(
                            route,
                            request -> request.arg(action)
                                    .arg(id)
                                    .arg(time.toMillis())
                                    .arg(result),
                            reply -> decode.apply(reply.oneOf(Status.values()), reply.bytes()))
                    .weighing(1, result.length);
        }

        /** Its answer is whether it took effect. */
        Call<Boolean> change(String action, Duration time, byte[] result) {
            return call(action, time, result, (status, none) -> status == Status.STARTED);
        }
    }

    private final class Begun implements Attempt {
        private final Entry entry;
        private final Status status;
        private final byte[] stored;

        Begun(Entry entry, Status status, byte[] stored) {
            this.entry = entry;
            this.status = status;
            this.stored = stored;
        }

        @Override
        public Status status() {
            return status;
        }

        @Override
        public Optional<byte[]> result() {
            return status == Status.COMPLETED ? Optional.of(stored.clone()) : Optional.empty();
        }

        @Override
        public boolean complete(byte[] result) {
            return Handover.join(changes(false).complete(result));
        }

        @Override
        public boolean extend(Duration timeout) {
            return Handover.join(changes(false).extend(timeout));
        }

        @Override
        public void abandon() {
            Handover.join(changes(false).abandon());
        }

        @Override
        public Attempt.Async async() {
            return changes(true);
        }

        @Override
        public String toString() {
            return status + " attempt at " + entry.route;
        }

        private Attempt.Async changes(boolean async) {
            checkState(status == Status.STARTED, "This attempt did not start the work, which is %s", status);
            Form form = new Form(path, async);
            return new Attempt.Async() {
                @Override
                public CompletableFuture<Boolean> complete(byte[] result) {
                    path.settings().payloadSize("result", result.length);
                    return form.alone(entry.change("complete", window, result.clone()));
                }

                @Override
                public CompletableFuture<Boolean> extend(Duration timeout) {
                    return form.alone(entry.change("extend", Checks.period("timeout", timeout), NOTHING));
                }

                @Override
                public CompletableFuture<@Nullable Void> abandon() {
                    return form.done(path.alone(entry.change("abandon", window, NOTHING)));
                }
            };
        }
    }
}
