package dev.baton.core.call;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;

/**
 * What an {@link Exchange} sends. Its stamp and deadlines are microseconds on the server's clock.
 *
 * @param built when the first copy with this receipt was built, in the client's nanoseconds
 * @param stamp what the client takes the server's clock to have shown then
 * @param lastDeadline the latest deadline of any copy with this receipt
 */
record Copy(List<Section> sections, Request request, long built, long stamp, long deadline, long lastDeadline) {
    private static final long RECEIPT_GRACE = SECONDS.toMicros(10);

    /**
     * The calls of one part that the copy has.
     *
     * @param deadline the first of their deadlines, in the client's nanoseconds
     */
    record Section(Part part, List<Call<?>> calls, long deadline) {}

    /** Returns until when the server keeps the receipt. */
    long keepUntil() {
        return lastDeadline + RECEIPT_GRACE;
    }

    /** Returns what the server's clock really showed when this was built, or a little less, from a later reading. */
    long trueStamp(long serverMicros, long now) {
        return serverMicros - (now - built) / 1000;
    }

    /** Returns the request of {@code keyspace/seal} for this copy of a combined batch: its proof and its receipt. */
    Request toSeal(Batch batch) {
        int end = request.keys().size() - (batch.script.takesAbsentKey() ? 1 : 0);
        Request seal = new Request(stamp);
        seal.keys().addAll(request.keys().subList(end - 2, end));
        return seal;
    }

    /** Returns the same request, with its times moved to a corrected stamp. */
    Copy restamped(long trueStamp) {
        long moved = deadline + trueStamp - stamp;
        return new Copy(sections, request, built, trueStamp, moved, Math.max(lastDeadline, moved));
    }
}
