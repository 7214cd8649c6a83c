package dev.baton.embedded;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The embedded server's store, commands and interpreter, on a given clock and able to restart. */
public final class SimulatedServer {
    /** It keeps nothing between calls but compiled scripts, so the runs of one thread share it. */
    private static final ThreadLocal<Interpreter> INTERPRETER = ThreadLocal.withInitial(Interpreter::open);

    private static final long MICROS_PER_SECOND = 1_000_000;

    private final LongSupplier micros;
    private final BiConsumer<String, String> publish;
    private final Map<String, String> scripts = new HashMap<>();
    private Store store = new Store();

    /** The commands that rebuild the data as it was last saved. */
    private List<List<String>> saved = List.of();

    private long startedAt;
    private int restarts;

    /** Starts a server that has been up for a day. {@code publish} takes a channel and a message. */
    public SimulatedServer(LongSupplier micros, BiConsumer<String, String> publish) {
        this.micros = micros;
        this.publish = publish;
        startedAt = micros.getAsLong() - 86_400 * MICROS_PER_SECOND;
    }

    /** Runs a script, as {@code EVAL} if its source is given and as {@code EVALSHA} otherwise. */
    public List<Object> run(String digest, @Nullable String source, List<byte[]> keys, List<byte[]> args) {
        if (source != null) {
            scripts.put(digest, source);
        } else if (!scripts.containsKey(digest)) {
            throw Commands.error("NOSCRIPT No matching script. Please use EVAL.");
        }
        return INTERPRETER.get().run(digest, scripts.get(digest), keys, args, commands());
    }

    /** Has a script be there, as if some other client had sent it. */
    public void loadScript(String digest, String source) {
        scripts.put(digest, source);
    }

    public void flushScripts() {
        scripts.clear();
    }

    /** Deletes the keys that end with this text, as an operator might. */
    public void deleteKeys(String ending) {
        List.copyOf(store.keys()).stream().filter(key -> key.endsWith(ending)).forEach(store::remove);
    }

    /** Takes the snapshot that a restart will load. */
    public void save() {
        store.setTime(micros.getAsLong());
        saved = new ArrayList<>();
        for (String key : store.keys()) {
            Object value = store.get(key, Object.class);
            if (value instanceof String text) {
                saved.add(List.of("SET", key, text));
            } else if (value instanceof Map<?, ?> hash) {
                hash.forEach((field, text) -> saved.add(List.of("HSET", key, (String) field, (String) text)));
            } else if (value instanceof Collection<?> items) {
                items.forEach(item -> saved.add(List.of(value instanceof List ? "RPUSH" : "SADD", key, (String) item)));
            } else {
                ((SortedSet) value)
                        .members()
                        .forEach(member ->
                                saved.add(List.of("ZADD", key, Numbers.formatScore(member.score()), member.name())));
            }
            if (store.timeToLive(key) >= 0) {
                saved.add(List.of("PEXPIREAT", key, Long.toString(store.millis() + store.timeToLive(key))));
            }
        }
    }

    /** Becomes a new process, with no scripts and only the data that was saved. */
    public void restart() {
        restarts++;
        startedAt = micros.getAsLong();
        scripts.clear();
        store = new Store();
        saved.forEach(commands()::run);
    }

    public int restarts() {
        return restarts;
    }

    public boolean hasKeyEndingIn(String ending) {
        return store.keys().stream().anyMatch(key -> key.endsWith(ending));
    }

    /** Returns the keys that will never expire. */
    public List<String> permanentKeys() {
        return store.keys().stream()
                .filter(key -> store.timeToLive(key) == -1)
                .sorted()
                .toList();
    }

    private Commands commands() {
        long now = micros.getAsLong();
        store.setTime(now);
        long uptime = now / MICROS_PER_SECOND - startedAt / MICROS_PER_SECOND;
        String process = "run_id:process" + restarts + "\r\nuptime_in_seconds:" + uptime + "\r\n";
        return new Commands(store, process, (channel, message) -> {
            publish.accept(channel, message);
            return 1L;
        });
    }
}
