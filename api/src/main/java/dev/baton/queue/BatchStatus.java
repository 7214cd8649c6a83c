package dev.baton.queue;

/** A {@link MessageBatch} at one moment. Each of its members is in exactly one of the five counts. */
public interface BatchStatus {
    /** How far a batch has come. */
    enum State {
        /** It takes members. */
        OPEN,
        /** It takes no more members, and some have not ended. */
        SEALED,
        /** All its members have ended, and its follow-up has been sent. Its counts are final. */
        FINISHED
    }

    /** Returns the batch's name. */
    String name();

    /** Returns how far it has come. */
    State state();

    /** Returns the id that its follow-up has, or will have. */
    String followUpId();

    /** Returns how many members have not ended. */
    long pending();

    /** Returns how many were acknowledged. */
    long succeeded();

    /** Returns how many became dead letters, and were not redriven before the batch finished. */
    long died();

    /** Returns how many expired before any attempt had failed. */
    long expired();

    /** Returns how many were cancelled, or replaced by a message that is no member. */
    long cancelled();

    /** Returns how many members it has. */
    default long size() {
        return pending() + succeeded() + died() + expired() + cancelled();
    }
}
