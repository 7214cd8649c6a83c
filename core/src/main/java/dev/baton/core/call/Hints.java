package dev.baton.core.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.spi.Subscriber;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The client's one subscription. A message is a word that says whom it is for, a space, and the rest. */
public final class Hints {
    private static final Logger LOG = LoggerFactory.getLogger(Hints.class);
    private static final long FIRST_PAUSE = MILLISECONDS.toNanos(100);
    private static final long LONGEST_PAUSE = SECONDS.toNanos(10);

    private final Map<String, Consumer<String>> readers = new ConcurrentHashMap<>();
    private final Timers timers;
    private final String channel;
    private final AtomicBoolean warned = new AtomicBoolean();

    Hints(Timers timers, String channel) {
        this.timers = timers;
        this.channel = channel;
    }

    /** Names the reader of the messages that start with {@code word}. It runs on a driver's thread. */
    public void on(String word, Consumer<String> reader) {
        readers.put(word, reader);
    }

    /** Subscribes, and goes on trying until that works. The future tells how the first try went. */
    CompletableFuture<?> listen(Subscriber subscriber) {
        CompletableFuture<Boolean> first = new CompletableFuture<>();
        subscribe(subscriber, FIRST_PAUSE, first);
        return first;
    }

    private void subscribe(Subscriber subscriber, long pause, CompletableFuture<Boolean> first) {
        Consumer<Throwable> again = failure -> {
            first.complete(false);
            Trouble trouble = Trouble.of(failure);
            if (trouble.code().equals("NOPERM") && !warned.getAndSet(true)) {
                LOG.info("Waiters will poll, since this client may not subscribe to {}: {}", channel, trouble);
            }
            long next = Math.min(2 * pause, trouble.isOutage() ? LONGEST_PAUSE / 10 : LONGEST_PAUSE);
            timers.after(pause, () -> subscribe(subscriber, next, first));
        };
        try {
            Handover.when(subscriber.subscribe(channel, this::read), confirmed -> first.complete(true), again);
        } catch (RuntimeException e) {
            again.accept(e);
        }
    }

    private void read(byte[] bytes) {
        String message = new String(bytes, UTF_8);
        int space = message.indexOf(' ');
        try {
            readers.getOrDefault(message.substring(0, space), unknown -> {}).accept(message.substring(space + 1));
        } catch (RuntimeException e) {
            LOG.warn("A message on {} could not be read", channel, e);
        }
    }
}
