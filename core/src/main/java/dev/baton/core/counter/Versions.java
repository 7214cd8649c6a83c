package dev.baton.core.counter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.cache.CacheBuilder;
import dev.baton.DataLoss;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.common.AttemptFailure;
import dev.baton.core.common.Events;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.PrimaryStatus;
import dev.baton.core.store.VersionStore;
import dev.baton.core.store.VersionWitness;
import dev.baton.counter.RolledBackException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * What one client has seen of the ledgers and inventories that it writes, so that none is spent twice after the server
 * has lost writes.
 *
 * <p>Each has a version, which its writes count up. A client shows the last version that it saw with every write, and
 * for all its objects at once when their server has restarted or changed. A server that has a lower one marks the
 * object as rolled back, for every client.
 */
public final class Versions {
    private static final int MOST_OBJECTS = 10_000;
    private static final long RETRY_PAUSE = MILLISECONDS.toNanos(250);

    private final VersionStore store;
    private final Timers timers;
    private final Events events;
    private final boolean stopsAfterLoss;

    private final Map<ObjectName, VersionWitness.Version> seen = boundedMap();

    /** The objects whose loss has been reported, and that have taken no write since. */
    private final Set<ObjectName> reported = Collections.newSetFromMap(boundedMap());

    public Versions(VersionStore store, PrimaryStatus primaries, Timers timers, Events events, Set<DataLoss> accepted) {
        this.store = store;
        this.timers = timers;
        this.events = events;
        stopsAfterLoss = !accepted.contains(DataLoss.ON_RESTART);
        if (accepted.contains(DataLoss.ON_FAILOVER)) {
            primaries.beforeUsingAPromotedReplica(seen::clear);
        }
        primaries.onChange(change -> {
            if (change.putsWritesInDoubt()) {
                seen.keySet().stream().sorted().forEach(this::check);
            }
        });
    }

    /** Returns what guards the writes to a ledger or inventory. */
    VersionWitness witness(ObjectName object) {
        return new Witness(object);
    }

    CompletableFuture<Boolean> isRolledBack(ObjectName object) {
        return store.isRolledBack(object, witness(object));
    }

    /** Its answer is whether writes were being refused. */
    CompletableFuture<Boolean> acceptLoss(ObjectName object) {
        return store.acceptLoss(object, witness(object));
    }

    private void check(ObjectName object) {
        Futures.when(
                store.check(object, witness(object)),
                rolledBack -> {
                    if (rolledBack) {
                        report(object);
                    }
                },
                failure -> {
                    if (failure.getCause() != null
                            && AttemptFailure.of(failure.getCause()).isTransient()) {
                        timers.after(RETRY_PAUSE, () -> check(object));
                    }
                });
    }

    private void report(ObjectName object) {
        if (reported.add(object)) {
            events.reportLoss(describeLoss(object));
        }
    }

    private static String describeLoss(ObjectName object) {
        return "the server has lost acknowledged writes of " + object + ", which refuses writes until the loss is"
                + " accepted with acceptLoss() or with baton "
                + (object.kind() == ObjectKind.LEDGER ? "ledgers" : "stock")
                + " accept-loss";
    }

    private static <V> Map<ObjectName, V> boundedMap() {
        return CacheBuilder.newBuilder()
                .maximumSize(MOST_OBJECTS)
                .<ObjectName, V>build()
                .asMap();
    }

    private final class Witness implements VersionWitness {
        private final ObjectName object;

        Witness(ObjectName object) {
            this.object = object;
        }

        @Override
        public boolean stopsAfterLoss() {
            return stopsAfterLoss;
        }

        @Override
        public Optional<Version> lastSeen() {
            return Optional.ofNullable(seen.get(object));
        }

        @Override
        public void saw(Version version) {
            if (stopsAfterLoss) {
                seen.merge(object, version, Witness::later);
                reported.remove(object);
            }
        }

        @Override
        public RolledBackException refusedWrite() {
            report(object);
            return new RolledBackException("A write did not happen: " + describeLoss(object));
        }

        @Override
        public void lossAccepted() {
            seen.remove(object);
            reported.remove(object);
        }

        /** Replies may be handled out of order, and the version falls when a loss is accepted. */
        private static Version later(Version known, Version news) {
            return news.micros() >= known.micros() || news.number() > known.number() ? news : known;
        }
    }
}
