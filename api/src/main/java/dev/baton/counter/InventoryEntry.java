package dev.baton.counter;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One change in the {@link Journal} of an {@link Inventory}. An item's changes, from its first entry, add up to its stock. */
public interface InventoryEntry extends JournalEntry {
    /** What happened. */
    enum Kind {
        /** An item that is older than the journal came into it, with all its stock as the change. */
        OPENING,
        /** {@link Inventory#restock}, or {@link Inventory#stockIfAbsent} of a new item. */
        RESTOCKED,
        /** {@link Inventory#adjust}. */
        ADJUSTED,
        /** {@link Inventory#setOnHand}. */
        COUNTED,
        /** {@link Inventory#retire}. */
        RETIRED,
        /** {@link Inventory#deduct}. */
        DEDUCTED,
        /** {@link Inventory#reserve}. */
        RESERVED,
        /** {@link Inventory#extend} made a reservation longer. No quantity changed. */
        EXTENDED,
        /** {@link Inventory#confirm}. */
        CONFIRMED,
        /** {@link Inventory#cancel}. */
        CANCELLED,
        /** A reservation ran out. The entry's time is when its stock came back, which may be later. */
        LAPSED,
        /** {@link Inventory#acknowledgeLapse}. It names no item. */
        LAPSE_ACKNOWLEDGED,
        /** {@link Inventory#refund} or {@link Inventory#refundPart}. */
        REFUNDED,
        /** {@link Inventory#clearBuyerCap} found something to clear. No quantity changed. */
        CAP_CLEARED
    }

    /** What an entry did to one item. */
    interface Change {
        /** Returns the item's name. */
        String item();

        /** Returns what was added to each quantity, which is negative where units were taken. */
        Inventory.Stock difference();

        /** Returns the quantities after the change. */
        Inventory.Stock after();

        /** Returns whether the item is retired after the change. */
        boolean isRetired();
    }

    /** Returns what happened. */
    Kind kind();

    /** Returns the id of the order or the adjustment, if the entry is about one. */
    Optional<String> id();

    /** Returns the order's buyer, or the one whose cap was cleared. */
    Optional<String> buyer();

    /** Returns the id of a partial refund. */
    Optional<String> refundId();

    /** Returns when the order is to lapse, if this entry reserved or extended it. */
    Optional<Instant> lapsesAt();

    /** Returns a change for each item that the entry is about, in the order of their names. */
    List<Change> changes();

    /** Returns one item's change, if the entry is about that item. */
    default Optional<Change> change(String item) {
        return changes().stream().filter(change -> change.item().equals(item)).findFirst();
    }
}
