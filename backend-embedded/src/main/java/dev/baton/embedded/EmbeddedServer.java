package dev.baton.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.Baton;
import dev.baton.lua.Script;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;

/**
 * A server inside this process, which runs the same scripts as Redis on a clock that a test can move. Its data is lost
 * with the process.
 *
 * <pre>
 * EmbeddedServer server = EmbeddedServer.create();
 * try (Baton baton = server.builder().connect()) {
 *     baton.queue("mail", PayloadCodec.utf8()).sendAfter("reminder", Duration.ofDays(1));
 *     server.advance(Duration.ofDays(1));
 * }
 * </pre>
 */
public final class EmbeddedServer {
    private static final Map<String, EmbeddedServer> NAMED = new ConcurrentHashMap<>();

    /** Held while a script runs. */
    final ReentrantLock running = new ReentrantLock();

    final Store store = new Store();
    final Map<String, String> scripts = new ConcurrentHashMap<>();
    final List<EmbeddedBackend> clients = new CopyOnWriteArrayList<>();

    final MovableClock clock = new MovableClock();
    final RunningCode code = new RunningCode();
    final TimeTravel travel = new TimeTravel(clock, code, clients);

    volatile boolean failing;

    private EmbeddedServer() {}

    /** Returns a new, empty server. */
    public static EmbeddedServer create() {
        return new EmbeddedServer();
    }

    /** Returns the server that the URI {@code embedded:NAME} opens. It keeps its data until the JVM ends. */
    public static EmbeddedServer named(String name) {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("name must not be empty");
        }
        return NAMED.computeIfAbsent(name, absent -> new EmbeddedServer());
    }

    /** Returns a builder for clients of this server, with its URI set. */
    public Baton.Builder builder() {
        return newInstance().builder();
    }

    /** Returns an instance of an application, which can be cut off from this server or crash. */
    public EmbeddedInstance newInstance() {
        return new EmbeddedInstance(this);
    }

    /** Returns this server's clock, in UTC, for the application's own code. */
    public Clock clock() {
        return clock.in(ZoneOffset.UTC);
    }

    /**
     * Moves the clock of this server and its clients forward. Every tick, retry, renewal, timeout and callback that
     * falls due on the way runs at its time, and this returns when they have run. That includes what falls due at the very
     * end, for which the clock may go up to 5 ms further. Between calls, it follows real time.
     *
     * <p>The clock stands still while a handler or callback runs, unless that waits for Baton. One that has slept or
     * waited for anything else for a second of real time, or has run for ten, is taken to be long work, and the clock
     * goes on beside it.
     *
     * @throws IllegalStateException if handlers or callbacks keep starting others for 30 s, while no time passes
     */
    public void advance(Duration time) {
        travel.advance(time);
    }

    /**
     * Waits until the workers have handled every message that is due, and their handlers have returned.
     *
     * @throws IllegalStateException after 30 s, with the stack of a handler that still runs
     */
    public void awaitIdle() {
        travel.awaitIdle();
    }

    /** Starts or ends an outage, in which every call fails at once and does not happen. The data stays. */
    public void setFailing(boolean fails) {
        failing = fails;
    }

    /**
     * Answers SCAN, and the commands that manage the script cache. A script runs on its caller's thread, and cannot be killed.
     */
    List<Object> administer(List<String> words) {
        List<String> args = words.subList(Math.min(2, words.size()), words.size());
        String command = String.join(" ", words.subList(0, words.size() - args.size()));
        return switch (command) {
            case "SCRIPT EXISTS" ->
                args.stream()
                        .<Object>map(digest -> scripts.containsKey(digest) ? 1L : 0L)
                        .toList();
            case "SCRIPT LOAD" -> {
                String digest = Script.digestOf(args.get(0));
                scripts.put(digest, args.get(0));
                yield List.of(digest.getBytes(UTF_8));
            }
            case "SCRIPT FLUSH" -> {
                scripts.clear();
                yield List.of("OK".getBytes(UTF_8));
            }
            case "SCAN 0" ->
                List.of(
                        "0".getBytes(UTF_8),
                        keysMatching(args.contains("MATCH") ? args.get(args.indexOf("MATCH") + 1) : "*"));
            case "SCRIPT KILL" -> throw Commands.error("NOTBUSY No scripts in execution right now.");
            default -> throw Commands.lacks(command);
        };
    }

    private List<byte[]> keysMatching(String glob) {
        Predicate<String> matches = Glob.matcher(new String(glob.getBytes(UTF_8), ISO_8859_1));
        running.lock();
        try {
            store.setTime(clock.micros());
            return store.keys().stream()
                    .filter(matches)
                    .map(key -> key.getBytes(ISO_8859_1))
                    .toList();
        } finally {
            running.unlock();
        }
    }
}
