package dev.baton.core.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Environment;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.async.WatchedTasks;
import dev.baton.core.call.AdminCommands;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Sender;
import dev.baton.core.common.Admissions;
import dev.baton.core.common.Events;
import dev.baton.core.common.Ids;
import dev.baton.core.common.Lifecycle;
import dev.baton.core.common.Settings;
import dev.baton.core.common.StateTracker;
import dev.baton.core.primary.PrimaryState;
import dev.baton.core.store.Stores;
import dev.baton.core.store.redis.Keyspace;
import dev.baton.core.store.redis.RedisHints;
import dev.baton.core.store.redis.RedisPrimaryReader;
import dev.baton.core.store.redis.RedisPrimaryStatus;
import dev.baton.core.store.redis.RedisStores;
import dev.baton.core.wait.HintCheck;
import dev.baton.core.wait.HintSubscription;
import dev.baton.core.wait.Waits;
import dev.baton.core.watch.PrimaryWatches;
import dev.baton.spi.Backend;
import dev.baton.spi.Subscriber;
import dev.baton.spi.internal.SimulatedTime;
import dev.baton.spi.internal.WatchedTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** Builds the parts that a client's families share, each from those before it, and starts and stops them. */
final class ClientParts {
    final Backend backend;
    final Settings settings;
    final Timing timing;
    final WatchedTasks handlerTasks;
    final Callbacks callbacks;
    final Events events;
    final Ids ids;
    final Lifecycle lifecycle = new Lifecycle();
    final Waits waits;
    final Stores stores;
    final StateTracker tracker;
    final HintCheck hintCheck;
    final PrimaryWatches watches;

    private final Keyspace keys;
    private final CallPath path;
    private final RedisHints hints = new RedisHints();

    ClientParts(Backend backend, Settings settings, Environment environment) {
        this.backend = backend;
        this.settings = settings;
        Timers realTime = environment.newTimers();
        timing = new Timing(timersOf(backend, realTime), realTime, settings.callTimeout(), environment);
        SimulatedTime movableClock = backend instanceof SimulatedTime clock ? clock : null;
        handlerTasks = new WatchedTasks(movableClock, WatchedTask.Kind.HANDLER);
        WatchedTasks callbackTasks = new WatchedTasks(movableClock, WatchedTask.Kind.CALLBACK);
        Executor executor = settings.executor();
        callbacks = new Callbacks(
                callbackTasks.watch(environment.newCallbackThreads(realTime)),
                executor == null ? null : callbackTasks.watch(executor));
        events = new Events(settings, callbacks);
        tracker = new StateTracker(settings.server(), realTime::now, events::reportState);
        ids = new Ids(environment.newClientId());
        Admissions admissions = new Admissions(settings, lifecycle);
        waits = new Waits(admissions, timing);

        keys = new Keyspace(settings.keyPrefix());
        AdminCommands admin = new AdminCommands(backend, waits, timing, settings.server());
        Sender sender = new Sender(backend, admin, settings.functions());
        watches = new PrimaryWatches(
                new RedisPrimaryReader(backend, sender, keys, timing), timing, settings, tracker, events::reportLoss);
        path = new CallPath(sender, watches, keys, ids, timing, admissions, events, settings);
        stores = new RedisStores(
                path,
                keys,
                admin,
                realTime,
                backend,
                settings,
                ids.client(),
                environment.processName(),
                hints,
                new RedisPrimaryStatus(watches, keys, path));
        String channel = keys.channel(ids.client());
        hintCheck = new HintCheck(
                () -> RedisHints.publishEcho(sender, keys.clockKey(ids.client()), channel),
                realTime,
                channel,
                whyNot -> {
                    waits.setHintsArrive(whyNot.isEmpty());
                    tracker.reportHints(whyNot);
                });
        hints.onEcho(hintCheck::echoed);
    }

    /** Asks the server for any answer, in one attempt with no timeout. */
    CompletableFuture<?> probe() {
        return path.probe();
    }

    /** Starts to watch the primaries. The future has the state of one, or the failure of the first try. */
    CompletableFuture<PrimaryState> startWatching() {
        return watches.start();
    }

    /** Starts the subscription and its check, if the backend offers one. The future completes after their first tries. */
    CompletableFuture<?> startListening() {
        if (!(backend instanceof Subscriber subscriber)) {
            hintCheck.reportNoSubscriber(backend.getClass().getName());
            return completedFuture(false);
        }
        return new HintSubscription(subscriber, timing.realTime(), keys.channel(ids.client()), hints::read, hintCheck)
                .start()
                .thenCompose(subscribed -> hintCheck.start());
    }

    /**
     * Lets the calls that are under way finish, and then ends the threads and closes the backend.
     *
     * @param moreMayCome says whether a family may yet send a last call
     */
    void close(BooleanSupplier moreMayCome) {
        path.close(() -> !waits.isEmpty() || moreMayCome.getAsBoolean());
        tracker.close();
        timing.timers().close();
        timing.realTime().close();
        try {
            backend.close();
        } finally {
            callbacks.close();
        }
    }

    private static Timers timersOf(Backend backend, Timers realTime) {
        if (!(backend instanceof SimulatedTime time)) {
            return realTime;
        }
        Timers timers = Timers.onOwnThread("baton-simulated-timer", time::nanoTime);
        time.drive(
                () -> {
                    // Some steps of a call are handed to these, to be run at once.
                    realTime.runDue();
                    return timers.runDue();
                },
                timers::clockHasMoved);
        return timers;
    }
}
