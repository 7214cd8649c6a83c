package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.core.store.redis.InventoryFormat.Quantities;
import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.JournalCursor;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** An entry of an inventory's journal. */
record StoredInventoryEntry(
        JournalCursor cursor,
        Kind kind,
        Optional<String> id,
        Optional<String> buyer,
        Optional<String> refundId,
        Optional<Instant> lapsesAt,
        List<Change> changes)
        implements InventoryEntry {
    // The columns of an item's row.
    private static final int AVAILABLE = 0;
    private static final int RESERVED = 1;
    private static final int SOLD = 2;
    private static final int RETIRED = 3;

    private record ItemChange(String item, Inventory.Stock difference, Inventory.Stock after, boolean isRetired)
            implements Change {}

    /** A record's detail is up to two texts: the buyer, and then a partial refund's id or a reservation's end. */
    static InventoryEntry of(JournalRecord record) {
        Kind kind = kindOf(record.kind());
        ByteBuffer detail = ByteBuffer.wrap(record.detail().getBytes(UTF_8));
        Optional<String> buyer = nextText(detail);
        Optional<String> note = nextText(detail);
        return new StoredInventoryEntry(
                record.cursor(),
                kind,
                Optional.of(record.id()).filter(id -> !id.isEmpty()),
                buyer,
                note.filter(any -> kind == Kind.REFUNDED),
                note.filter(any -> kind == Kind.RESERVED || kind == Kind.EXTENDED)
                        .map(micros -> Instant.EPOCH.plus(Long.parseLong(micros), ChronoUnit.MICROS)),
                record.changes().stream().map(StoredInventoryEntry::changeOf).toList());
    }

    private static Kind kindOf(String word) {
        return switch (word) {
            case JournalRecord.OPENING -> Kind.OPENING;
            case "restock" -> Kind.RESTOCKED;
            case "adjust" -> Kind.ADJUSTED;
            case "count" -> Kind.COUNTED;
            case "retire" -> Kind.RETIRED;
            case "deduct" -> Kind.DEDUCTED;
            case "reserve" -> Kind.RESERVED;
            case "extend" -> Kind.EXTENDED;
            case "confirm" -> Kind.CONFIRMED;
            case "cancel" -> Kind.CANCELLED;
            case "lapse" -> Kind.LAPSED;
            case "acknowledge" -> Kind.LAPSE_ACKNOWLEDGED;
            case "refund" -> Kind.REFUNDED;
            case "clear_cap" -> Kind.CAP_CLEARED;
            default -> throw new IllegalStateException("The journal has an entry of the unknown kind " + word);
        };
    }

    private static Change changeOf(JournalRecord.Change row) {
        return new ItemChange(
                row.name(),
                new Quantities(row.difference(AVAILABLE), row.difference(RESERVED), row.difference(SOLD)),
                new Quantities(row.after(AVAILABLE), row.after(RESERVED), row.after(SOLD)),
                row.after(RETIRED) == 1);
    }

    private static Optional<String> nextText(ByteBuffer texts) {
        return texts.hasRemaining() ? Optional.of(Texts.text(texts)) : Optional.empty();
    }
}
