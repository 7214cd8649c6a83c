package dev.baton.core.call;

import dev.baton.core.async.Timing;
import dev.baton.core.common.AttemptFailure;
import dev.baton.core.common.Events;
import dev.baton.core.watch.PrimaryWatches;
import dev.baton.lua.Program;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's open exchanges, and what they all work with. */
final class Exchanges {
    final Timing timing;
    final Sender sender;
    final ServerClock serverClock;
    final CopyBuilder copies;
    final KeyspaceProof proof;
    final TrafficByPrimary traffic;
    final PrimaryWatches watches;

    private final Events events;
    private final String server;
    private final Set<Exchange> open = ConcurrentHashMap.newKeySet();
    private final AtomicLong arrivals = new AtomicLong();
    private volatile boolean stopped;

    Exchanges(
            Timing timing,
            Sender sender,
            ServerClock serverClock,
            CopyBuilder copies,
            KeyspaceProof proof,
            TrafficByPrimary traffic,
            PrimaryWatches watches,
            Events events,
            String server) {
        this.timing = timing;
        this.sender = sender;
        this.serverClock = serverClock;
        this.copies = copies;
        this.proof = proof;
        this.traffic = traffic;
        this.watches = watches;
        this.events = events;
        this.server = server;
    }

    /**
     * Starts an exchange. When its script has first answered, or else when it ends, {@code onFirstOutcome} is given the
     * executor on which to start other callers' work.
     */
    void start(List<Part> parts, Consumer<Executor> onFirstOutcome) {
        Batch batch = new Batch(parts);
        start(
                batch.isCombined
                        ? new CombinedExchange(this, batch, onFirstOutcome)
                        : new Exchange(this, batch, CallState.NOT_RUN, onFirstOutcome));
    }

    /** Starts an exchange for a part that has left a combined batch. If it {@code mayHaveRun} there, it is repeatable. */
    void startAlone(Part part, boolean mayHaveRun) {
        CallState state = mayHaveRun ? CallState.IN_DOUBT : CallState.NOT_RUN;
        start(new Exchange(this, new Batch(List.of(part)), state, followUps -> {}));
    }

    private void start(Exchange exchange) {
        open.add(exchange);
        if (stopped) {
            exchange.abort();
        } else {
            exchange.start();
        }
    }

    /** See {@link SendWindow.Occupant#arrival}. */
    long nextArrival() {
        return arrivals.incrementAndGet();
    }

    int count() {
        return open.size();
    }

    /** Returns those that are open now. */
    List<Exchange> list() {
        return open.stream().toList();
    }

    /** Fails the calls of every exchange, now and from now on. */
    void stop() {
        stopped = true;
        open.forEach(Exchange::abort);
    }

    void remove(Exchange exchange) {
        open.remove(exchange);
    }

    void reportScriptReloaded(Program script) {
        events.tell(listener -> listener.onScriptReloaded(script.operation()));
    }

    /** Tells the listener and the part's lane that its calls have ended, after so many nanoseconds. */
    void ended(Part part, long nanos, @Nullable CallFailure failure, Executor followUps) {
        if (events.hasListener()) {
            Route route = part.first.route;
            events.tell(listener -> listener.onCall(
                    route.script().operation(), Duration.ofNanos(nanos), failure == null ? null : failure.on(route)));
        }
        part.makeWay(followUps);
    }

    /** Returns the failure of calls that got no answer in time, or before the client closed. */
    CallFailure unanswered(boolean mayHaveHappened, AttemptFailure latest) {
        CallFailure.Reason reason = stopped ? CallFailure.Reason.CLIENT_CLOSED : CallFailure.Reason.TIMED_OUT;
        return new CallFailure(server, reason, mayHaveHappened, latest, timing.callTimeout());
    }

    /** Returns the failure of calls that another attempt would not help. */
    CallFailure hopeless(boolean mayHaveHappened, AttemptFailure cause) {
        return new CallFailure(server, CallFailure.Reason.HOPELESS, mayHaveHappened, cause, timing.callTimeout());
    }

    CallFailure timedOutUnsent() {
        return unanswered(false, Exchange.SILENCE);
    }

    String describe(Route route) {
        return CallFailure.describe(route, server);
    }
}
