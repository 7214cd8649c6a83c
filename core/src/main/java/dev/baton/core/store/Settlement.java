package dev.baton.core.store;

import java.nio.ByteBuffer;
import java.time.Duration;

/** What a consumer makes of a delivery. */
public sealed interface Settlement {
    /** The work is done. */
    record Ack() implements Settlement {}

    /** The work is done, and the sender gets these bytes. */
    record AckWithResult(ByteBuffer result) implements Settlement {}

    /** The attempt has failed. If it was the last, the message becomes a dead letter. */
    record Retry(String reason, Duration delay) implements Settlement {}

    record DeadLetter(String reason) implements Settlement {}

    /** The message is put off, and the attempt does not count. */
    record Defer(Duration delay) implements Settlement {}

    /** The message is given back, and its whole group is put off. */
    record DeferGroup(Duration delay) implements Settlement {}

    /** No handler has worked on it, so the attempt does not count. */
    record GiveBack() implements Settlement {}
}
