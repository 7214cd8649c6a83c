package dev.baton.core.call;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.common.AttemptFailure;
import dev.baton.core.common.Combining;
import dev.baton.core.common.Ids;
import dev.baton.core.watch.PrimaryWatches;
import dev.baton.lua.Program;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether one server has every key, so that one script call may work on several objects.
 *
 * <p>An address may lead to a proxy with shards behind it. Some refuse a script with keys of several shards. twemproxy
 * runs it on the first key's shard without a word, and two clients could then both get a lock. So the client writes 64
 * sample keys with random hash tags through one key's route, and looks for each through its own. That first key is the
 * <em>proof</em>. Every combined script checks that it runs where the proof is.
 *
 * <p>A proxy that has one shard now may gain another while its connections stay open, and a batch whose first key stayed
 * would still find the proof. So the backend must also find that its connection belongs to one server.
 *
 * <p>A proof holds for one connection and five seconds. Only a client whose calls overlap makes one.
 */
final class KeyspaceProof {
    private static final Logger LOG = LoggerFactory.getLogger(KeyspaceProof.class);

    private static final int SAMPLES = 64;
    private static final Duration SAMPLE_LIFETIME = Duration.ofSeconds(10);

    /** The key outlasts the timeout of the last call that names it by at least a receipt's lifetime. */
    private static final Duration KEPT_BEYOND_TIMEOUT = Duration.ofSeconds(20);

    private static final long HOLDS_FOR = SECONDS.toNanos(5);
    private static final long RENEWED_AFTER = SECONDS.toNanos(3);
    private static final long REST_AFTER_OUTAGE = SECONDS.toNanos(1);
    private static final long REST_AFTER_REFUSAL = SECONDS.toNanos(30);

    /**
     * @param text what the proof's key holds
     * @param sentScripts the combined scripts that have been sent under this proof
     */
    record Proof(String text, long connection, long began, Set<Program> sentScripts) {}

    private final Sender sender;
    private final PrimaryWatches watches;
    private final CallKeys keys;
    private final Ids ids;
    private final Timing timing;
    private final Timers realTime;
    private final Combining combining;

    /** The delay of the connection that proofs are made over. */
    final LinkDelay linkDelay = new LinkDelay();

    private final AtomicInteger overlaps = new AtomicInteger();

    // These are written under the monitor.
    private volatile @Nullable Proof latest;
    private volatile long overlapsCountFrom;
    private long refusedUntil;
    private @Nullable Proof lastMade;
    private @Nullable CompletableFuture<Boolean> running;

    KeyspaceProof(Sender sender, PrimaryWatches watches, CallKeys keys, Ids ids, Timing timing, Combining combining) {
        this.sender = sender;
        this.watches = watches;
        this.keys = keys;
        this.ids = ids;
        this.timing = timing;
        this.combining = combining;
        realTime = timing.realTime();
    }

    /** Returns the proof, unless it is too old or was made over another connection. */
    @Nullable
    Proof current() {
        Proof proof = latest;
        if (proof == null || (realTime.now() - proof.began < HOLDS_FOR && isStillConnectedBy(proof.connection))) {
            return proof;
        }
        doubt(proof);
        return null;
    }

    /** As {@link #current}, but cheaper, and it may say yes of a proof that has lapsed. */
    boolean mayHold() {
        return latest != null;
    }

    /** Learns that a call has found another in flight. Enough of those start a proof, if one is due. */
    void noteOverlap() {
        if (combining.acrossObjects()
                && realTime.now() >= overlapsCountFrom
                && overlaps.incrementAndGet() >= combining.overlapsBeforeProof()) {
            Futures.when(renew(), () -> {});
        }
    }

    /** Drops a proof that no longer holds. The next may be made at once. */
    synchronized void doubt(Proof proof) {
        if (proof.equals(latest)) {
            latest = null;
            overlapsCountFrom = 0;
        }
    }

    /** Turns combining off for a while, because the server or its ACL does not go along with it. */
    synchronized void refuse(Object reason) {
        LOG.debug("Calls are not combined across objects for now: {}", reason);
        latest = null;
        refusedUntil = realTime.now() + REST_AFTER_REFUSAL;
        overlapsCountFrom = refusedUntil;
    }

    /** Tries for a new proof. Its answer is whether there is one. It fails if the server could not be asked. */
    CompletableFuture<Boolean> renew() {
        CompletableFuture<Boolean> outcome = new CompletableFuture<>();
        long began = realTime.now();
        synchronized (this) {
            if (running != null) {
                return running;
            }
            overlaps.set(0);
            if (began < refusedUntil) {
                return completedFuture(false);
            }
            running = outcome;
            overlapsCountFrom = began + REST_AFTER_OUTAGE;
        }
        Futures.when(prove(began), proven -> conclude(outcome, proven, null), failure -> {
            AttemptFailure cause = AttemptFailure.of(failure);
            if (!cause.isTransient()) {
                refuse(cause);
            }
            conclude(outcome, false, cause.isTransient() ? failure : null);
        });
        return outcome;
    }

    private void conclude(CompletableFuture<Boolean> outcome, boolean proven, @Nullable Throwable failure) {
        synchronized (this) {
            running = null;
            if (!proven) {
                latest = null;
            }
        }
        if (failure == null) {
            outcome.complete(proven);
        } else {
            outcome.completeExceptionally(failure);
        }
    }

    private CompletableFuture<Boolean> prove(long began) {
        OptionalLong connection = sender.connectionNumber();
        if (connection.isEmpty() || !watches.isOutsideCluster()) {
            return completedFuture(false);
        }
        List<String> samples = Stream.generate(this::newSample).limit(SAMPLES).toList();
        Request request = Request.withoutDeadline()
                .key(keys.proofKey(ids.client()))
                .arg(ids.next())
                .arg(timing.callTimeout().plus(KEPT_BEYOND_TIMEOUT).toMillis())
                .arg(SAMPLE_LIFETIME.toMillis());
        samples.forEach(request::key);
        return run(Script.KEYSPACE_PROVE, request).thenCompose(written -> {
            Proof proof = new Proof(written.text(), connection.getAsLong(), began, ConcurrentHashMap.newKeySet());
            return Futures.all(samples.stream().map(this::find).toList())
                    .thenCompose(found -> found.contains(false)
                            ? completedFuture(reject(proof, "the keys are spread over several servers"))
                            : sender.isDirect()
                                    .thenApply(direct -> direct
                                            ? adopt(proof)
                                            : reject(proof, "WAIT is refused, so the address may lead to a proxy")));
        });
    }

    private String newSample() {
        return keys.proofKey(Long.toString(timing.randomBelow(Long.MAX_VALUE), Character.MAX_RADIX));
    }

    private CompletableFuture<Boolean> find(String sample) {
        return run(Script.KEYSPACE_FIND, Request.withoutDeadline().key(sample)).thenApply(Reply::flag);
    }

    private CompletableFuture<Reply> run(Script script, Request request) {
        return sender.runOwn(script, request.keys(), request.args()).thenApply(values -> new Reply(values, 0));
    }

    /** Returns false. What was found over a connection that has ended says nothing of the next. */
    private boolean reject(Proof proof, String reason) {
        if (isStillConnectedBy(proof.connection)) {
            refuse(reason);
        }
        return false;
    }

    private boolean adopt(Proof proof) {
        if (!isStillConnectedBy(proof.connection)) {
            return false;
        }
        synchronized (this) {
            if (proof.began < refusedUntil) {
                return false;
            }
            if (lastMade != null && lastMade.connection != proof.connection) {
                linkDelay.forget();
            }
            lastMade = proof;
            latest = proof;
            overlapsCountFrom = proof.began + RENEWED_AFTER;
            return true;
        }
    }

    private boolean isStillConnectedBy(long connection) {
        OptionalLong present = sender.connectionNumber();
        return present.isPresent() && present.getAsLong() == connection;
    }
}
