package dev.baton.tck.fault;

import com.google.common.collect.EvictingQueue;
import dev.baton.Baton;
import dev.baton.lua.Script;
import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import dev.baton.tck.fault.Fault.Kind;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One client's path to the servers. An aimed fault strikes once, at the next call that fits.
 *
 * <p>While a fault waits for its call, the link makes every {@code EVALSHA} miss the script cache. So the call comes
 * again with its source, which an {@link Aim} can read, and the copy that is struck is one that really runs.
 */
public abstract sealed class Link implements AutoCloseable permits ProxyLink, EmbeddedLink {
    /** Opens the clients of a link, and closes them later. */
    @FunctionalInterface
    public interface Clients {
        /** Opens one. */
        Baton open(BackendProvider provider, Endpoint endpoint, Consumer<Baton.Builder> settings);
    }

    static final String UNKNOWN_DIGEST = "0".repeat(40);

    private static final int EVENTS_IN_HISTORY = 4;
    private static final Set<Script> WATCHES = Set.of(
            Script.PRIMARY_CHECK,
            Script.PRIMARY_CONFIRM,
            Script.PRIMARY_ECHO,
            Script.QUEUE_HEARTBEAT,
            Script.LIMIT_PUBLISH,
            Script.KEYSPACE_PROVE,
            Script.KEYSPACE_FIND);

    final AtomicLong calls = new AtomicLong();
    private final Clients clients;
    private final List<Fault> faults = new CopyOnWriteArrayList<>();
    private final List<Fault> armed = new CopyOnWriteArrayList<>();
    private final Queue<String> history = EvictingQueue.create(EVENTS_IN_HISTORY);

    Link(Clients clients) {
        this.clients = clients;
    }

    /** Returns a TCP proxy in front of each of the ports that the endpoint has or leads to. */
    public static Link proxy(BackendProvider provider, Endpoint endpoint, List<Integer> otherPorts, Clients clients) {
        return new ProxyLink(provider, endpoint, otherPorts, clients);
    }

    /** Returns a decorator of embedded backends. What arrives late goes through {@code direct}. */
    public static Link embedded(BackendProvider provider, Endpoint endpoint, Backend direct, Clients clients) {
        return new EmbeddedLink(provider, endpoint, direct, clients);
    }

    /** Returns where a client connects to use this link. */
    public abstract Endpoint endpoint();

    /** Returns what opens that endpoint. */
    public abstract BackendProvider provider();

    /** Opens a client on the backend under test that uses this link. */
    public Baton client() {
        return client(builder -> {});
    }

    /** Opens a client with other settings. */
    public Baton client(Consumer<Baton.Builder> settings) {
        return clients.open(provider(), endpoint(), settings);
    }

    /** The call runs, and its connection is cut in place of the reply. */
    public Fault dropReply(Aim aim) {
        return arm(Kind.CUT_REPLY, aim);
    }

    /** The connection is cut, and the call does not reach the server. */
    public Fault cutBefore(Aim aim) {
        return arm(Kind.CUT_REQUEST, aim);
    }

    /** The call, and perhaps others behind it, waits for {@link Fault#release}, even if its connection ends. */
    public Fault holdRequest(Aim aim) {
        return arm(Kind.HOLD_REQUEST, aim);
    }

    /** The call runs, and its reply, and perhaps others behind it, waits for {@link Fault#release}. */
    public Fault holdReply(Aim aim) {
        return arm(Kind.HOLD_REPLY, aim);
    }

    /** The call runs as usual, and {@link Fault#release} runs a copy of it. */
    public Fault copyRequest(Aim aim) {
        return arm(Kind.COPY_REQUEST, aim);
    }

    /** Pub/sub messages are lost until {@link Fault#release}. */
    public Fault loseMessages() {
        return begin(Kind.LOSE_MESSAGES);
    }

    /** Pub/sub messages wait for {@link Fault#release}. */
    public Fault delayMessages() {
        return begin(Kind.DELAY_MESSAGES);
    }

    /** Nothing moves in either direction until {@link #heal}. It strikes when something has to wait. */
    public Fault stall() {
        return begin(Kind.STALL);
    }

    /**
     * Connections are cut, and new ones are refused until {@link #heal}. A refusal cannot be seen, so it has struck
     * once the link has had a connection, before or after.
     */
    public Fault cutOff() {
        Fault fault = begin(Kind.CUT_OFF);
        refuse(fault);
        closeConnections();
        return fault;
    }

    /** Ends {@link #stall}, {@link #cutOff}, and the other faults that keep new connections from working. */
    public void heal() {
        faults.stream().filter(fault -> fault.kind.endsWithHealing()).forEach(Fault::end);
        record("worked again");
    }

    /** Cuts the open connections. The client may connect again at once. */
    public void cut() {
        record("closed the open connections");
        closeConnections();
    }

    /** Says what the network did last, for the message of a failure. It is empty if the network did nothing wrong. */
    public String history() {
        synchronized (history) {
            return String.join(", then ", history);
        }
    }

    /** Forgets what the network has done so far, which the backend has got over. */
    public void clearHistory() {
        synchronized (history) {
            history.clear();
        }
    }

    /** Returns how many connections are open. */
    public abstract int connections();

    /** Returns how many channels are subscribed, over all open connections, not counting those to sentinels. */
    public abstract int subscriptions();

    /** Returns how many script calls have run, apart from those by which a client keeps watch on its server. */
    public long calls() {
        return calls.get();
    }

    /** Returns the faults that never struck. */
    public List<Fault> misses() {
        return faults.stream().filter(fault -> !fault.struck()).toList();
    }

    /** Ends every fault, so that clients can close in good order. */
    public void clear() {
        armed.clear();
        faults.forEach(Fault::end);
    }

    @Override
    public abstract void close();

    /** Refuses connections while the fault is active. */
    abstract void refuse(Fault cutOff);

    abstract void closeConnections();

    void record(String event) {
        synchronized (history) {
            history.add(event);
        }
    }

    Fault begin(Kind kind) {
        return begin(kind, CutPoint.CLOSE_AT_START);
    }

    Fault begin(Kind kind, CutPoint at) {
        Fault fault = new Fault(kind, Aim.anyCall(), at, this::record);
        faults.add(fault);
        return fault;
    }

    Fault arm(Kind kind, Aim aim) {
        return arm(kind, aim, CutPoint.CLOSE_AT_START);
    }

    Fault arm(Kind kind, Aim aim, CutPoint at) {
        Fault fault = new Fault(kind, aim, at, this::record);
        faults.add(fault);
        armed.add(fault);
        return fault;
    }

    /** Returns whether a digest, source or function is that of a script which runs whether or not anyone calls. */
    static boolean keepsWatch(String script) {
        return Script.calledBy(script).filter(WATCHES::contains).isPresent();
    }

    /** Returns whether a message is the one by which a client checks its hints. No fault is aimed at that. */
    static boolean isEcho(String message) {
        return message.equals("echo ");
    }

    boolean isArmed() {
        return !armed.isEmpty();
    }

    /** Takes the first fault that is aimed at the call. */
    @Nullable
    Fault claim(Call call) {
        for (Fault fault : List.copyOf(armed)) {
            if (fault.aim.at(call) && armed.remove(fault)) {
                return fault;
            }
        }
        return null;
    }

    /** Puts back a fault whose call did not run after all. */
    void rearm(Fault fault) {
        armed.add(0, fault);
    }

    @Nullable
    Fault active(Kind kind) {
        return faults.stream()
                .filter(fault -> fault.kind == kind && fault.isActive())
                .findFirst()
                .orElse(null);
    }

    /** Delivers a pub/sub message now, later or never. */
    void message(Runnable delivery) {
        Fault loss = active(Kind.LOSE_MESSAGES);
        Fault delay = active(Kind.DELAY_MESSAGES);
        if (loss != null) {
            loss.strike();
        } else if (delay != null) {
            delay.strike(delivery);
        } else {
            delivery.run();
        }
    }
}
