package dev.baton.tck.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import dev.baton.spi.MaybeSentException;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.spi.NotSentException;
import dev.baton.spi.Subscriber;
import dev.baton.spi.internal.SimulatedTime;
import dev.baton.spi.internal.WatchedTask;
import dev.baton.tck.fault.Fault.Kind;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The faults of a network, for a server that has none. Each open backend counts as one connection. */
final class EmbeddedLink extends Link implements BackendProvider {
    private final BackendProvider provider;
    private final Endpoint endpoint;
    private final Backend direct;
    private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Boolean> used = new CompletableFuture<>();

    EmbeddedLink(BackendProvider provider, Endpoint endpoint, Backend direct, Clients clients) {
        super(clients);
        this.provider = provider;
        this.endpoint = endpoint;
        this.direct = direct;
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public BackendProvider provider() {
        return this;
    }

    @Override
    public String name() {
        return provider.name();
    }

    @Override
    public boolean supports(Endpoint other) {
        return provider.supports(other);
    }

    @Override
    public Backend open(Endpoint other) {
        Backend backend = provider.open(other);
        Wire wire = backend instanceof Subscriber ? new ListeningWire(backend) : new Wire(backend);
        wires.add(wire);
        used.complete(true);
        return wire;
    }

    @Override
    void refuse(Fault cutOff) {
        used.thenRun(cutOff::strike);
    }

    @Override
    void closeConnections() {
        wires.forEach(Wire::cut);
    }

    @Override
    public int connections() {
        return isCutOff() ? 0 : wires.size();
    }

    @Override
    public int subscriptions() {
        return isCutOff()
                ? 0
                : wires.stream().mapToInt(wire -> wire.channels.get()).sum();
    }

    @Override
    public void close() {
        clear();
    }

    private boolean isCutOff() {
        return active(Kind.CUT_OFF) != null;
    }

    private void afterStall(Runnable step) {
        Fault stall = active(Kind.STALL);
        if (stall == null) {
            step.run();
        } else {
            stall.strike(step);
        }
    }

    private static List<String> text(List<byte[]> values) {
        return values.stream().map(value -> new String(value, UTF_8)).toList();
    }

    private class Wire implements Backend, MultiSlotCaller, SimulatedTime {
        final Backend backend;
        final AtomicInteger channels = new AtomicInteger();
        private final AtomicInteger cuts = new AtomicInteger();
        private final SimulatedTime time;
        private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();

        Wire(Backend backend) {
            this.backend = backend;
            time = (SimulatedTime) backend;
        }

        @Override
        public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
            String sent = isArmed() ? UNKNOWN_DIGEST : digest;
            return call(digest, () -> null, server -> server.evalSha(sent, keys, args));
        }

        @Override
        public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
            return call(
                    source,
                    () -> claim(new Call(source, text(keys), text(args))),
                    server -> server.eval(source, keys, args));
        }

        @SuppressWarnings("CollectionUndefinedEquality") // a future is equal only to itself
        private CompletableFuture<List<Object>> call(
                String script,
                Supplier<@Nullable Fault> aimed,
                Function<Backend, CompletableFuture<List<Object>>> send) {
            CompletableFuture<List<Object>> reply = new CompletableFuture<>();
            unanswered.add(reply);
            reply.whenComplete((value, failure) -> unanswered.remove(reply));
            if (isCutOff() || !wires.contains(this)) {
                reply.completeExceptionally(new NotSentException("Connection refused", null));
                return reply;
            }
            // The direct backend outlives this one, as a request in the network outlives its connection.
            Supplier<CompletableFuture<Runnable>> run = () -> send.apply(direct).handle((value, failure) -> {
                if (failure == null) {
                    calls.addAndGet(keepsWatch(script) ? 0 : 1);
                    return () -> reply.complete(value);
                }
                return () -> reply.completeExceptionally(failure);
            });
            afterStall(() -> transmit(aimed.get(), run));
            return reply;
        }

        /** Sends a call. {@code run} runs it on the server, and yields the step that delivers its reply. */
        private void transmit(@Nullable Fault fault, Supplier<CompletableFuture<Runnable>> run) {
            if (fault == null) {
                run.get().thenAccept(EmbeddedLink.this::afterStall);
                return;
            }
            Runnable sever = () -> {
                fault.strike();
                cut();
            };
            switch (fault.kind) {
                case CUT_REQUEST -> sever.run();
                case CUT_REPLY -> run.get().thenRun(sever);
                case HOLD_REQUEST -> fault.strike(() -> run.get().join().run());
                case HOLD_REPLY -> run.get().thenAccept(fault::strike);
                default ->
                    run.get().thenAccept(answer -> {
                        fault.strike(() -> run.get().join());
                        answer.run();
                    });
            }
        }

        void cut() {
            cuts.incrementAndGet();
            List.copyOf(unanswered)
                    .forEach(reply -> reply.completeExceptionally(new MaybeSentException("Connection reset", null)));
        }

        @Override
        public OptionalLong connectionNumber() {
            return isCutOff() || !wires.contains(this) ? OptionalLong.empty() : OptionalLong.of(cuts.get());
        }

        @Override
        public CompletableFuture<Boolean> isDirect() {
            return CompletableFuture.completedFuture(true);
        }

        @Override
        public boolean mayResend() {
            return backend.mayResend();
        }

        @Override
        public void close() {
            wires.remove(this);
            cut();
            backend.close();
        }

        @Override
        public long nanoTime() {
            return time.nanoTime();
        }

        @Override
        public void drive(LongSupplier runDueTimers, Runnable onMoved) {
            time.drive(runDueTimers, onMoved);
        }

        @Override
        public WatchedTask newTask(WatchedTask.Kind kind, Executor executor) {
            return time.newTask(kind, executor);
        }

        @Override
        public void advance(Duration by) {
            time.advance(by);
        }

        @Override
        public void shiftServerClock(Duration shift) {
            time.shiftServerClock(shift);
        }
    }

    private final class ListeningWire extends Wire implements Subscriber {
        ListeningWire(Backend backend) {
            super(backend);
        }

        @Override
        public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
            if (isCutOff()) {
                return CompletableFuture.failedFuture(new NotSentException("Connection refused", null));
            }
            Consumer<byte[]> faulty = payload -> {
                if (Link.isEcho(new String(payload, UTF_8))) {
                    listener.accept(payload);
                } else if (!isCutOff()) {
                    afterStall(() -> message(() -> listener.accept(payload)));
                }
            };
            return ((Subscriber) backend).subscribe(channel, faulty).thenRun(channels::incrementAndGet);
        }
    }
}
