package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.baton.embedded.SimulatedServer;
import dev.baton.spi.MaybeSentException;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ServerErrorException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries requests, replies and hints, in any order, and does to them what the present faults say.
 *
 * <p>Once a fault has ended, every request that it struck has been answered or has failed. But a copy that nobody waits
 * for any more may reach the server much later.
 */
final class Network {
    /** This outlasts a receipt. */
    private static final long LATEST_STRAY_COPY = 20 * SECOND;

    final SimulatedServer server;

    private record Subscription(ClientProcess client, Consumer<byte[]> listener) {}

    private final Simulation run;
    private final Chance chance;
    private final Map<String, Subscription> subscriptions = new HashMap<>();
    private final Map<String, Long> lastSent = new TreeMap<>();
    private final Multiset<String> sent = HashMultiset.create();
    private final boolean carriesHints;
    private final long usualLatency;

    Network(Simulation run) {
        this.run = run;
        chance = run.chance;
        server = new SimulatedServer(run.scheduler::wallMicros, this::publish);
        carriesHints = chance.percent(85);
        usualLatency = chance.oneOf(List.of(MILLISECOND / 5, 2 * MILLISECOND));
    }

    CompletableFuture<List<Object>> send(Request request) {
        lastSent.put(request.operation(), run.now());
        sent.add(request.operation());
        Transfer transfer = new Transfer(request);
        transfer.send();
        return transfer.reply;
    }

    CompletableFuture<@Nullable Void> subscribe(ClientProcess client, String channel, Consumer<byte[]> listener) {
        CompletableFuture<@Nullable Void> confirmed = new CompletableFuture<>();
        client.after(latency(), () -> {
            if (run.faults.striking(Fault.Kind.OUTAGE, client) != null) {
                confirmed.completeExceptionally(new NotSentException("Connection refused", null));
            } else {
                subscriptions.put(channel, new Subscription(client, listener));
                confirmed.complete(null);
            }
        });
        return confirmed;
    }

    /** Returns how many requests all clients have sent. */
    long sent() {
        return sent.size();
    }

    long sent(String operation) {
        return sent.count(operation);
    }

    /** Returns the operations that any client has sent since then. */
    List<String> sentSince(long time) {
        return lastSent.keySet().stream()
                .filter(operation -> lastSent.get(operation) > time)
                .toList();
    }

    private void publish(String channel, String message) {
        Subscription to = subscriptions.get(channel);
        if (to == null || !carriesHints || run.faults.striking(Fault.Kind.OUTAGE, to.client) != null) {
            return;
        }
        Fault fault = run.faults.striking(Fault.Kind.BAD_HINTS, to.client);
        for (int copies = fault == null ? 1 : chance.between(0, 2); copies > 0; copies--) {
            to.client.after(latency() + (fault == null ? 0 : delayBy(fault)), () -> {
                run.trace.add(() -> to.client + " gets the hint " + message);
                to.listener.accept(message.getBytes(ISO_8859_1));
            });
        }
    }

    private long latency() {
        return 1000 + chance.upTo(chance.percent(10) ? Bounds.LATENCY : usualLatency);
    }

    private long delayBy(Fault fault) {
        long left = fault.until() - run.now();
        return chance.percent(30) ? left : chance.mostlyShort(left);
    }

    /** One request's way to the server and back. */
    private final class Transfer {
        final CompletableFuture<List<Object>> reply = new CompletableFuture<>();

        private final Request request;
        private final ClientProcess client;
        private final int restartsBefore = server.restarts();

        Transfer(Request request) {
            this.request = request;
            client = request.from().client();
        }

        void send() {
            if (striking(Fault.Kind.OUTAGE) != null) {
                fail(latency(), new NotSentException("Connection refused", null));
                return;
            }
            client.after(client.callTimeout, () -> {
                if (!reply.isDone()) {
                    fail(0, new MaybeSentException("Read timed out", null));
                }
            });
            Fault lost = striking(Fault.Kind.LOST_REQUESTS);
            Fault late = striking(Fault.Kind.LATE_REQUESTS);
            Fault repeated = request.from().mayResend() ? striking(Fault.Kind.REPEATED_REQUESTS) : null;
            if (lost != null) {
                breakConnection(delayBy(lost));
            } else if (late != null && chance.percent(50)) {
                breakConnection(delayBy(late));
                sendStrayCopy();
            } else if (late != null) {
                run.scheduler.after(latency() + delayBy(late), () -> arrive(true));
            } else if (repeated != null) {
                sendStrayCopy();
                run.scheduler.after(latency() + delayBy(repeated), () -> arrive(true));
            } else {
                run.scheduler.after(latency(), () -> arrive(true));
            }
        }

        private void sendStrayCopy() {
            run.scheduler.after(
                    chance.percent(40) ? latency() : chance.mostlyShort(LATEST_STRAY_COPY), () -> arrive(false));
        }

        private void arrive(boolean isAwaited) {
            Fault pause = striking(Fault.Kind.SERVER_PAUSE);
            if (pause != null) {
                run.scheduler.at(pause.until() + latency(), () -> arrive(isAwaited));
            } else if (server.restarts() != restartsBefore) {
                if (isAwaited) {
                    breakConnection(0);
                }
            } else {
                execute(isAwaited);
            }
        }

        private void execute(boolean isAwaited) {
            Runnable answer;
            try {
                if (striking(Fault.Kind.RESTART) != null) {
                    throw new ServerErrorException("LOADING Redis is loading the dataset in memory", null);
                }
                List<Object> values = server.run(request.digest(), request.source(), request.keys(), request.args());
                run.trace.add(() -> "server: " + (isAwaited ? "" : "stray ") + request + " -> " + Request.show(values));
                answer = () -> reply.complete(values);
            } catch (ServerErrorException e) {
                run.trace.require(
                        e.getMessage().startsWith("NOSCRIPT") || e.getMessage().startsWith("LOADING"),
                        () -> "A script failed: " + request + ": " + e.getMessage());
                answer = () -> failNow(e);
            }
            if (isAwaited) {
                sendBack(answer);
            }
        }

        private void sendBack(Runnable answer) {
            Fault lost = striking(Fault.Kind.LOST_REPLIES);
            Fault late = striking(Fault.Kind.LATE_REPLIES);
            if (lost != null) {
                breakConnection(delayBy(lost));
            } else {
                client.after(latency() + (late == null ? 0 : delayBy(late)), answer);
            }
        }

        private void breakConnection(long delay) {
            fail(latency() + delay, new MaybeSentException("Connection reset", null));
        }

        private void fail(long delay, RuntimeException failure) {
            client.after(delay, () -> failNow(failure));
        }

        private void failNow(RuntimeException failure) {
            if (!reply.isDone()) {
                run.trace.add(() -> client + " " + request.operation() + " fails: " + failure.getMessage());
                // A driver that sends calls again by itself may reconnect without a word, as may a proxy.
                if (!(failure instanceof ServerErrorException)
                        && !request.from().mayResend()) {
                    client.loseConnection();
                }
                reply.completeExceptionally(failure);
            }
        }

        private @Nullable Fault striking(Fault.Kind kind) {
            return run.faults.striking(kind, client);
        }
    }
}
