package dev.baton.console.operator.queue;

import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Puts messages in the states that tests need. Each queue must have no other message that is ready. */
public final class QueueData {
    private QueueData() {}

    public static <T> Delivery<T> take(WorkQueue<T> queue, Message<T> message) {
        queue.offer(message);
        return queue.poll().orElseThrow();
    }

    /** Makes dead letters, which die in order. */
    public static void kill(
            WorkQueue<String> queue, int count, IntFunction<Message<String>> message, IntFunction<Throwable> failure) {
        queue.offerAll(IntStream.range(0, count).mapToObj(message).toList());
        for (int done = 0; done < count; ) {
            List<Delivery<String>> some = queue.pollBatch(250, Duration.ZERO);
            int first = done;
            IntStream.range(0, some.size())
                    .mapToObj(i -> some.get(i).async().deadLetter(failure.apply(first + i)))
                    .toList()
                    .forEach(CompletableFuture::join);
            done += some.size();
        }
    }

    /** Returns an exception whose stack trace is short, which makes many of them quick to store. */
    public static Throwable failure(String text) {
        Throwable failure = new IllegalStateException(text);
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }
}
