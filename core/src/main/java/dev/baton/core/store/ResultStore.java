package dev.baton.core.store;

import dev.baton.queue.MessageStatus;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The progress and the results of one queue's messages, for those whose senders have asked that they be kept. */
public interface ResultStore {
    record Progress(int percent, String note) implements MessageStatus.Progress {}

    /**
     * How a message stands.
     *
     * @param expiresIn for one that is pending and has a time to live, the nanoseconds until that runs out
     */
    record Status(
            MessageStatus.State state,
            Optional<MessageStatus.Progress> progress,
            Optional<ByteBuffer> result,
            Optional<String> error,
            Optional<Instant> endedAt,
            OptionalLong expiresIn) {}

    /** Returns the settlement that leaves a result, which has been encoded already. It throws if that is too large. */
    Settlement ackWith(byte[] result);

    /**
     * Its answer is whether the delivery is still this consumer's.
     *
     * @param sequence rises with each report of a delivery, so that one which arrives late is passed over
     */
    CompletableFuture<Boolean> reportProgress(StoredMessage message, long sequence, Progress progress);

    /** With {@code wantsHint}, this client is told when a pending message ends. */
    CompletableFuture<Optional<Status>> status(String id, boolean wantsHint);
}
