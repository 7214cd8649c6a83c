package dev.baton.counter;

import java.util.Optional;

/** An {@link Inventory}'s answer to a call on an order. */
public interface OrderResult {
    /** What became of the call. Only {@code APPLIED} changed anything. */
    enum Outcome {
        /** It took effect now. */
        APPLIED,
        /** The same was done before. The order may have moved on since, so see {@link OrderResult#state}. */
        DUPLICATE,
        /**
         * The id belongs to another order or refund, or the order's state rules the call out, or less is left of {@link
         * OrderResult#item} than was to be refunded.
         */
        CONFLICT,
        /** Too little of an item is available. */
        SOLD_OUT,
        /** The buyer would have more of an item than the cap allows. */
        OVER_CAP,
        /** An item was never stocked, or is retired. */
        UNKNOWN_ITEM,
        /** No order has this id, or its record has expired. */
        UNKNOWN_ORDER
    }

    /** Returns what became of the call. */
    Outcome outcome();

    /** Returns where the order with this id stands now, if there is one. */
    Optional<OrderState> state();

    /** Returns the item that is sold out, over the cap or unknown, or of which too much was to be refunded. */
    Optional<String> item();
}
