package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Sender;
import dev.baton.core.store.Hints;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.lua.Script;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads the messages on a client's channel. Each is a word that says what has happened, a space, and the rest. */
public final class RedisHints implements Hints {
    private final Map<String, Consumer<String>> readers = new ConcurrentHashMap<>();

    /** Passes a message to its reader. One with a word that a later release has added is passed over. */
    public void read(byte[] bytes) {
        String message = new String(bytes, UTF_8);
        int space = message.indexOf(' ');
        readers.getOrDefault(message.substring(0, space), unknown -> {}).accept(message.substring(space + 1));
    }

    /** Has a script publish an echo on a channel. Its answer is the error that {@code PUBLISH} met, if any. */
    public static CompletableFuture<Optional<String>> publishEcho(Sender sender, String key, String channel) {
        Request request = Request.withoutDeadline().key(key).arg(channel);
        return sender.runOwn(Script.PRIMARY_ECHO, request.keys(), request.args())
                .thenApply(values -> Optional.of(new Reply(values, 0).text()).filter(error -> !error.isEmpty()));
    }

    /** Names what to do when an echo arrives. */
    public void onEcho(Runnable action) {
        readers.put("echo", nothing -> action.run());
    }

    @Override
    public void onLockHanded(Consumer<Handed> reader) {
        readers.put("grant", rest -> {
            List<String> words = Splitter.on(' ').splitToList(rest);
            reader.accept(new Handed(words.get(0), Long.parseLong(words.get(1)), Long.parseLong(words.get(2))));
        });
    }

    @Override
    public void onLineStopped(Consumer<String> reader) {
        readers.put("poll", reader);
    }

    @Override
    public void onLeaseRevoked(Consumer<String> reader) {
        readers.put("revoke", reader);
    }

    @Override
    public void onRosterChanged(Consumer<ObjectName> reader) {
        readers.put(
                "roster",
                key -> reader.accept(new ObjectName(
                        ObjectKind.PARTITIONS, Keyspace.parse(key).name())));
    }

    @Override
    public void onLatchOpened(Consumer<ObjectName> reader) {
        readers.put(
                "latch",
                key -> reader.accept(
                        new ObjectName(ObjectKind.LATCH, Keyspace.parse(key).name())));
    }

    @Override
    public void onMessageDue(Consumer<ObjectName> reader) {
        readers.put(
                "due",
                key -> reader.accept(
                        new ObjectName(ObjectKind.QUEUE, Keyspace.parse(key).name())));
    }

    /** The queue's key is followed by the id. The key ends with the brace behind its name, in which braces are escaped. */
    @Override
    public void onMessageEnded(BiConsumer<ObjectName, String> reader) {
        readers.put("ended", rest -> {
            int keyEnd = rest.indexOf('}', rest.indexOf('{')) + 1;
            String name = Keyspace.parse(rest.substring(0, keyEnd)).name();
            reader.accept(new ObjectName(ObjectKind.QUEUE, name), rest.substring(keyEnd));
        });
    }
}
