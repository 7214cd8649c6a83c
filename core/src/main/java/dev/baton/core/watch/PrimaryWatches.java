package dev.baton.core.watch;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.ConfigurationException;
import dev.baton.DataLoss;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.common.AttemptFailure;
import dev.baton.core.common.Settings;
import dev.baton.core.common.Slots;
import dev.baton.core.common.StateTracker;
import dev.baton.core.primary.ClusterView;
import dev.baton.core.primary.PrimaryChange;
import dev.baton.core.primary.PrimaryProblems;
import dev.baton.core.primary.PrimaryState;
import dev.baton.core.primary.RecentTerms;
import dev.baton.spi.HashSlot;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A client's {@link PrimaryWatch} for each primary, and which of them has a key.
 *
 * <p>All clients must find the same marker for a primary. On a Cluster it is in the primary's highest slot. Otherwise
 * it has the first of the tags 0, 1, 2... that leads to the server, which is 0 unless a proxy hides several shards. A
 * wrong guess about a key costs only time, since the scripts verify which server they run on wherever that
 * {@linkplain #wrongGuessMatters matters}.
 */
public final class PrimaryWatches {
    private static final int MOST_TAGS = 1024;
    private static final int SAMPLED_TAGS = 32;
    private static final long CLUSTER_INTERVAL = SECONDS.toNanos(5);
    private static final long RETRY_INTERVAL = MILLISECONDS.toNanos(250);

    final PrimaryReader reader;
    final Timing timing;
    final Set<DataLoss> accepted;
    final StateTracker tracker;

    private final Timers timers;
    private final Timers realTime;
    private final Consumer<String> onLoss;
    private final RecentTerms terms = new RecentTerms();
    private final Map<String, PrimaryWatch> byMarker = new ConcurrentHashMap<>();
    private final AtomicReferenceArray<@Nullable PrimaryWatch> bySlot = new AtomicReferenceArray<>(HashSlot.COUNT);
    private final List<Runnable> onTakeover = new CopyOnWriteArrayList<>();
    private final List<Consumer<PrimaryChange>> onChange = new CopyOnWriteArrayList<>();
    private final List<BiConsumer<String, Observation>> onObservation = new CopyOnWriteArrayList<>();

    /** Guarded by this. */
    private ClusterView lastView = new ClusterView("");

    /** The first primary that was found, outside a Cluster. It is taken to have every key, until a script denies it. */
    private volatile @Nullable PrimaryWatch usual;

    /** Whether some primary has replicas to wait for, is unsafe, or has yet to be checked. It is written under this. */
    private volatile boolean someRestrictsWrites = true;

    /** Its answer is whether all of a sample of tags lead to one primary. It is asked when first needed. */
    private final AtomicReference<@Nullable CompletableFuture<Boolean>> sampledOneShard = new AtomicReference<>();

    /** {@code onLoss} is given a description of each loss that a check finds. */
    public PrimaryWatches(
            PrimaryReader reader, Timing timing, Settings settings, StateTracker tracker, Consumer<String> onLoss) {
        this.tracker = tracker;
        this.reader = reader;
        this.timing = timing;
        this.onLoss = onLoss;
        timers = timing.timers();
        realTime = timing.realTime();
        accepted = settings.acceptedLosses();
    }

    /** Starts to watch. The future has the state of one primary, or the failure of the first try. */
    public CompletableFuture<PrimaryState> start() {
        return survey().thenCompose(watch -> {
            PrimaryState known = watch.state();
            return known == null ? watch.nextCheck() : completedFuture(known);
        });
    }

    /** Names what to do, on a thread that must not be held up, when a check has found news. */
    public void onChange(Consumer<PrimaryChange> action) {
        onChange.add(action);
    }

    /** Names who is given a marker's key and what a check has seen there, before any write is cleared by that check. */
    public void onObservation(BiConsumer<String, Observation> action) {
        onObservation.add(action);
    }

    /** Names what to do when a replica has taken over, before any call is cleared for it. */
    public void beforeUsingAPromotedReplica(Runnable action) {
        onTakeover.add(action);
    }

    /** Notes a request for a lease, so that a pause would outlast it. */
    public void noteTerm(Duration term) {
        if (terms.note(term.toNanos(), timers.now())) {
            byMarker.values().forEach(watch -> watch.checkWithin(0));
        }
    }

    /** Returns for how many more nanoseconds calls that hand something out wait out the start-up grace of a key's server. */
    public long startupGraceLeft(String key) {
        PrimaryState state = stateOf(key);
        return state == null ? 0 : state.startupGraceLeft(timers.now());
    }

    /** Returns for how many more nanoseconds no lock is granted on a key's primary. */
    public long pauseLeft(String key) {
        PrimaryState state = stateOf(key);
        return state == null ? 0 : state.pauseLeft(timers.now());
    }

    /** Returns the longest that any primary still grants no lock to a client that guards against restarts. */
    public long longestPauseLeft() {
        return byMarker.values().stream()
                .flatMap(watch -> Stream.ofNullable(watch.state()))
                .mapToLong(state -> state.pausedUntil() - timers.now())
                .reduce(0, Math::max);
    }

    /** Returns whether a grant that has just come may have been made over a holder whom the server has forgotten. */
    public boolean distrustsGrants(String key) {
        PrimaryWatch watch = of(Slots.of(key));
        PrimaryState state = watch == null ? null : watch.state();
        return watch != null
                && state != null
                && state.guardsRestarts()
                && (watch.hasUnreportedStep() || state.pauseLeft(timers.now()) > 0);
    }

    /** Returns whether writes to a key wait for replicas, or might. */
    public boolean waitsForReplicas(String key) {
        PrimaryState state = stateOf(key);
        return state == null || state.replicasToWaitFor() > 0 || wrongGuessMatters();
    }

    /** Returns whether a write that needs nothing of its key's supposed primary could need something of the true one. */
    public boolean wrongGuessMatters() {
        return someRestrictsWrites && byMarker.size() > 1;
    }

    /** Its answer is whether a lease that a key's primary no longer has may be restored. */
    public CompletableFuture<Boolean> allowsRestoring(String key) {
        PrimaryState known = stateOf(key);
        if (known != null && known.allowsRestoring(timers.now())) {
            return completedFuture(true);
        }
        PrimaryWatch watch = of(Slots.of(key));
        return (watch == null ? locate(key) : completedFuture(watch))
                .thenCompose(PrimaryWatch::doubt)
                .thenApply(state -> state.allowsRestoring(timers.now()));
    }

    /** Has every client of a key's primary verify its leases. */
    public void announceRevocation(String key) {
        PrimaryWatch watch = of(Slots.of(key));
        if (watch != null) {
            watch.announceRevocation();
        }
    }

    /** Returns whether one primary is known to have every key, so that a call need not verify where it has run. */
    public boolean hasOneShard() {
        if (usual == null || byMarker.size() > 1) {
            return false;
        }
        CompletableFuture<Boolean> known = sampledOneShard.get();
        if (known != null) {
            return known.getNow(false);
        }
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        if (sampledOneShard.compareAndSet(null, answer)) {
            Futures.when(
                    Futures.all(IntStream.range(0, SAMPLED_TAGS)
                            .mapToObj(tag -> reader.look(reader.markerKey(Integer.toString(tag)), false))
                            .toList()),
                    sample -> answer.complete(sample.stream()
                                    .map(seen -> seen.facts().runId())
                                    .distinct()
                                    .count()
                            == 1),
                    failure -> realTime.after(CLUSTER_INTERVAL, () -> sampledOneShard.set(null)));
        }
        return false;
    }

    /** Returns whether a primary has been found, and is no node of a Cluster. */
    public boolean isOutsideCluster() {
        return usual != null;
    }

    /** Returns the key of the marker on a slot's primary, if this is a Cluster. */
    public @Nullable String clusterMarkerOf(int slot) {
        PrimaryWatch watch = usual == null ? bySlot.get(slot) : null;
        return watch == null ? null : watch.markerKey;
    }

    /** Returns the watch that probably has a slot. */
    public @Nullable PrimaryWatch of(int slot) {
        PrimaryWatch own = bySlot.get(slot);
        return own == null ? usual : own;
    }

    /** Asks which primary has a key now. While its slot migrates, that is the one where new keys go. */
    public CompletableFuture<PrimaryWatch> locate(String key) {
        return reader.lookAtOwnerOf(key).thenCompose(seen -> find(key, seen));
    }

    void observed(String markerKey, Observation seen) {
        onObservation.forEach(action -> action.accept(markerKey, seen));
    }

    long longestTermMicros() {
        return terms.longest(timers.now()) / 1000;
    }

    void prepareFor(@Nullable PrimaryState before, PrimaryState after) {
        if (before != null && new PrimaryChange(before, after).isTakeover()) {
            onTakeover.forEach(Runnable::run);
        }
    }

    void report(@Nullable PrimaryState before, PrimaryState after) {
        noteRestrictions();
        PrimaryChange change = new PrimaryChange(before, after);
        change.loss(timers.now()).ifPresent(onLoss);
        onChange.forEach(action -> action.accept(change));
    }

    private synchronized void noteRestrictions() {
        someRestrictsWrites = byMarker.values().stream()
                .map(PrimaryWatch::state)
                .anyMatch(state -> state == null
                        || state.replicasToWaitFor() > 0
                        || state.refusal().isPresent());
    }

    private @Nullable PrimaryState stateOf(String key) {
        PrimaryWatch watch = of(Slots.of(key));
        return watch == null ? null : watch.state();
    }

    /** Finds the primaries, and on a Cluster does so again and again, since idle holders must follow their slots. */
    private CompletableFuture<PrimaryWatch> survey() {
        CompletableFuture<PrimaryWatch> found = locate(reader.markerKey(Long.toString(timing.randomBelow(MOST_TAGS))));
        Futures.when(
                found,
                watch -> {
                    if (usual == null) {
                        realTime.after(CLUSTER_INTERVAL, this::survey);
                    }
                },
                failure -> {
                    tracker.reportFailureToConnect(PrimaryProblems.ofFailure(AttemptFailure.of(failure)));
                    realTime.after(RETRY_INTERVAL, this::survey);
                });
        return found;
    }

    private CompletableFuture<PrimaryWatch> find(String key, Observation seen) {
        int slot = Slots.of(key);
        if (seen.cluster().isPresent()) {
            ClusterView view = seen.cluster().get();
            adopt(view);
            return completedFuture(watchOfSlot(view.ownMarkerSlot().orElse(slot)));
        }
        return firstTagOn(seen.facts().runId(), 0).thenApply(marker -> {
            PrimaryWatch watch = watch(marker);
            if (usual == null) {
                usual = watch;
            }
            bySlot.set(slot, watch);
            return watch;
        });
    }

    private CompletableFuture<String> firstTagOn(String runId, int tag) {
        if (tag == MOST_TAGS) {
            return failedFuture(new ConfigurationException("no marker can be placed on the shard that has its key"));
        }
        String marker = reader.markerKey(Integer.toString(tag));
        return reader.look(marker, false)
                .thenComposeAsync(
                        seen -> seen.facts().runId().equals(runId)
                                ? completedFuture(marker)
                                : firstTagOn(runId, tag + 1),
                        realTime);
    }

    private synchronized void adopt(ClusterView answer) {
        ClusterView view = answer.following(lastView);
        lastView = view;
        Map<Integer, PrimaryWatch> current = new HashMap<>();
        view.markerSlots().forEach(slot -> current.put(slot, watchOfSlot(slot)));
        for (int slot = 0; slot < HashSlot.COUNT; slot++) {
            bySlot.set(slot, current.get(view.markerSlotFor(slot).orElse(-1)));
        }
        byMarker.values().removeIf(watch -> {
            boolean obsolete = !current.containsValue(watch);
            if (obsolete) {
                watch.retire();
            }
            return obsolete;
        });
    }

    private PrimaryWatch watchOfSlot(int slot) {
        return watch(reader.markerKey(Slots.tagOf(slot)));
    }

    private PrimaryWatch watch(String marker) {
        return byMarker.computeIfAbsent(marker, absent -> {
            PrimaryWatch watch = new PrimaryWatch(this, marker);
            watch.checkWithin(0);
            return watch;
        });
    }
}
