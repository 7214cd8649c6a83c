package dev.baton.counter;

/** An {@link Inventory}'s answer to a call that corrects or retires an item. */
public interface StockResult {
    /** What became of the call. Only {@code APPLIED} changed anything. */
    enum Outcome {
        /** It took effect now. */
        APPLIED,
        /** The same was done before. */
        DUPLICATE,
        /** The id belongs to another adjustment. */
        CONFLICT,
        /** Less than nothing would be available. Cancel reservations first, if their units are gone too. */
        SHORTFALL,
        /** The item cannot be retired while some of it is reserved. */
        STILL_RESERVED,
        /** The item was never stocked, or is retired. */
        UNKNOWN_ITEM
    }

    /** Returns what became of the call. */
    Outcome outcome();

    /**
     * Returns how much was available after the call, or for a {@code DUPLICATE} after the one that took effect. It is 0 for
     * a {@code CONFLICT} and an {@code UNKNOWN_ITEM}.
     */
    long available();

    /**
     * Returns what the call added to the available stock, which is negative for a write-off and 0 for a refusal. A repeated
     * adjustment or count gives the first call's figure, and a repeated retirement gives 0.
     */
    long change();
}
