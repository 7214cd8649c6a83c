package dev.baton.queue;

/** What a consumer has made of a {@link Delivery}, as a {@link dev.baton.BatonListener} is told. */
public enum SettlementOutcome {
    /** It was acknowledged. */
    SUCCEEDED,
    /** Its attempt has failed. It is retried, or is a dead letter if that attempt was its last. */
    FAILED,
    /** Its consumer has made it a dead letter, whatever attempts it had left. */
    REJECTED,
    /** It was {@linkplain Delivery#defer put off}, with no attempt used. */
    DEFERRED,
    /** Its group was {@linkplain Delivery#deferGroup put off}, by its consumer or by a worker's group pace. */
    GROUP_DEFERRED,
    /** The delivery was stale, so nothing was changed. The message may have been handled twice. */
    STALE
}
