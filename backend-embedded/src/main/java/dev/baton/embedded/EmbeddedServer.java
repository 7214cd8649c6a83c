package dev.baton.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.baton.Baton;
import dev.baton.core.Batons;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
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

    private final ReentrantLock advancing = new ReentrantLock();
    private final AtomicLong advanced = new AtomicLong();
    private final long origin = System.nanoTime();
    private final AtomicLong epochMicros = new AtomicLong(System.currentTimeMillis() * 1000);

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
        return Batons.builder(new EmbeddedBackendProvider(name -> this)).uri("embedded:");
    }

    /**
     * Moves the clock of this server and its clients forward, on top of the real time that passes. Leases renew or run
     * out and waits end, each at its time on the way, so a long stretch with a lease held takes a while.
     */
    public void advance(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("time must not be negative, but is " + time);
        }
        advancing.lock();
        try {
            for (long left = time.toNanos(); left > 0; ) {
                long step = Math.min(left, runDueTimers());
                advanced.addAndGet(step);
                left -= step;
            }
            runDueTimers();
        } finally {
            advancing.unlock();
        }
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
            store.setTime(micros());
            return store.keys().stream()
                    .filter(matches)
                    .map(key -> key.getBytes(ISO_8859_1))
                    .toList();
        } finally {
            running.unlock();
        }
    }

    void shiftClock(Duration shift) {
        epochMicros.addAndGet(MICROSECONDS.convert(shift));
    }

    long nanoTime() {
        return System.nanoTime() - origin + advanced.get();
    }

    long micros() {
        return epochMicros.get() + nanoTime() / 1000;
    }

    /** Returns the nanoseconds until the next. One client's timer can set another's, so it takes two rounds to tell. */
    private long runDueTimers() {
        clients.forEach(EmbeddedBackend::runDueTimers);
        return clients.stream().mapToLong(EmbeddedBackend::runDueTimers).min().orElse(Long.MAX_VALUE);
    }
}
