package dev.baton.core.call;

import static java.util.Objects.requireNonNull;

import dev.baton.core.async.Timers;
import dev.baton.core.common.Combining;
import dev.baton.lua.Program;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Combines parts on different objects into one script call, while a {@link KeyspaceProof} allows it.
 *
 * <p>Each kind of operation has a lane. A part goes at once if its lane has nothing in flight, so a lone call never
 * waits. Otherwise parts gather until a batch of the lane is answered, but only for {@link Combining#timeToGather}. So a
 * slow link still carries many batches at a time, and one that is stuck holds up no other.
 *
 * <p>Calls on one object leave in the order in which they came, whatever their lanes: a release goes before the next
 * acquire. For that, a part sends off any other lane that has its slot, and batches leave through one queue, which one
 * thread at a time empties.
 *
 * <p>The monitor guards the lanes and that queue, and is never held while an exchange is started.
 */
final class ObjectCombiner {
    /** These two keep a script's run to a millisecond or two. */
    private static final int MOST_PARTS = 100;

    private static final int MOST_ENTRIES = 250;

    /** A thread that has sent this many batches leaves the rest to the timers' thread, and gets back to its own caller. */
    private static final int MOST_BATCHES_IN_A_TURN = 4;

    /** Starts an exchange, as {@link Exchanges#start} does. */
    interface Starter {
        void start(List<Part> parts, Consumer<Executor> onFirstOutcome);
    }

    /** Parts of one kind can share a script call. */
    private record Kind(Program script, List<String> args, int keysOfAPart) {}

    private static final class Lane {
        final Kind kind;
        List<Part> gathered = new ArrayList<>();
        int entries;
        int batchesInFlight;
        long lastDeparture;
        long silentSince;
        Timers.@Nullable Timer timer;

        Lane(Kind kind) {
            this.kind = kind;
        }
    }

    private record Departure(Lane lane, List<Part> parts) {}

    private final Starter exchanges;
    private final KeyspaceProof proof;
    private final Combining combining;
    private final LinkDelay linkDelay;
    private final Timers realTime;
    private final AtomicInteger partsInFlight = new AtomicInteger();

    private final Map<Kind, Lane> lanes = new HashMap<>();
    private final Queue<Departure> departures = new ArrayDeque<>();

    /** The lane in which parts on a slot have gathered. There is one at most. */
    private final Map<Integer, Lane> laneOfSlot = new HashMap<>();

    private boolean isSending;

    /** How many parts are gathered, or are in a batch that has yet to be started. It is written under the monitor. */
    private volatile int unsent;

    ObjectCombiner(Starter exchanges, KeyspaceProof proof, Combining combining, LinkDelay linkDelay, Timers realTime) {
        this.exchanges = exchanges;
        this.proof = proof;
        this.combining = combining;
        this.linkDelay = linkDelay;
        this.realTime = realTime;
    }

    void submit(Part part) {
        Call<?> call = part.first;
        Program script = call.combinedScript;
        if (script == null) {
            exchanges.start(List.of(part), followUps -> {});
            return;
        }
        if (partsInFlight.get() > 0) {
            proof.noteOverlap();
        }
        if (unsent == 0 && !proof.mayHold()) {
            partsInFlight.incrementAndGet();
            exchanges.start(List.of(part), followUps -> partsInFlight.decrementAndGet());
        } else if (gather(new Kind(script, call.route.args(), call.route.keys().size()), part)) {
            send();
        }
    }

    boolean isIdle() {
        return unsent == 0;
    }

    /** Returns whether this thread is to send. */
    private synchronized boolean gather(Kind kind, Part part) {
        Lane lane = lanes.computeIfAbsent(kind, Lane::new);
        Lane earlier = laneOfSlot.get(part.first.slot);
        if (earlier != null && !earlier.equals(lane)) {
            depart(earlier);
        }
        // A call that asks for a number of replicas has its own wait for them.
        boolean goesAlone = part.first.replicas > 0;
        if (goesAlone || lane.entries + part.entries > MOST_ENTRIES) {
            depart(lane);
        }
        lane.gathered.add(part);
        lane.entries += part.entries;
        laneOfSlot.put(part.first.slot, lane);
        unsent = unsent + 1;

        if (goesAlone || lane.batchesInFlight == 0 || lane.gathered.size() == MOST_PARTS) {
            depart(lane);
        } else if (lane.timer == null) {
            long now = realTime.now();
            long wait = combining.timeToGather(partsInFlight.get(), linkDelay.nanos(), now - lane.silentSince);
            if (now - lane.lastDeparture >= wait) {
                depart(lane);
            } else {
                lane.timer = realTime.at(lane.lastDeparture + wait, () -> waitedEnough(lane));
            }
        }
        return takeTurnToSend();
    }

    /** Makes a batch of what has gathered in a lane, if anything has. */
    private void depart(Lane lane) {
        if (lane.gathered.isEmpty()) {
            return;
        }
        for (Part part : lane.gathered) {
            laneOfSlot.remove(part.first.slot);
        }
        departures.add(new Departure(lane, lane.gathered));
        partsInFlight.addAndGet(lane.gathered.size());
        lane.gathered = new ArrayList<>();
        lane.entries = 0;
        lane.lastDeparture = realTime.now();
        if (lane.batchesInFlight++ == 0) {
            lane.silentSince = lane.lastDeparture;
        }
        if (lane.timer != null) {
            lane.timer.cancel();
            lane.timer = null;
        }
    }

    private void waitedEnough(Lane lane) {
        boolean sends;
        synchronized (this) {
            depart(lane);
            sends = takeTurnToSend();
        }
        if (sends) {
            send();
        }
    }

    private void answered(Departure batch, Executor followUps) {
        boolean sends;
        synchronized (this) {
            partsInFlight.addAndGet(-batch.parts.size());
            batch.lane.batchesInFlight--;
            batch.lane.silentSince = realTime.now();
            depart(batch.lane);
            if (batch.lane.batchesInFlight == 0) {
                lanes.remove(batch.lane.kind);
            }
            sends = takeTurnToSend();
        }
        if (sends) {
            followUps.execute(this::send);
        }
    }

    private boolean takeTurnToSend() {
        boolean takes = !isSending && !departures.isEmpty();
        isSending |= takes;
        return takes;
    }

    /** Only the thread whose turn it is runs this, and there is a batch to send. */
    private void send() {
        boolean hasMore = true;
        try {
            for (int batches = 0; hasMore && batches < MOST_BATCHES_IN_A_TURN; batches++) {
                Departure batch = nextDeparture();
                try {
                    exchanges.start(batch.parts, followUps -> answered(batch, followUps));
                } finally {
                    hasMore = started(batch);
                }
            }
        } finally {
            if (hasMore) {
                realTime.execute(this::send);
            }
        }
    }

    private synchronized Departure nextDeparture() {
        return requireNonNull(departures.poll());
    }

    /** Returns whether the turn goes on. */
    private synchronized boolean started(Departure batch) {
        unsent = unsent - batch.parts.size();
        isSending = !departures.isEmpty();
        return isSending;
    }
}
