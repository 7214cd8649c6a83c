package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.counter.Account;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads what the scripts store of a ledger: an account's row, a movement's record, and an entry of its journal. */
final class LedgerFormat {
    /** By the scripts' codes. */
    static final List<Movement.State> HOLD_STATES =
            List.of(Movement.State.HELD, Movement.State.CAPTURED, Movement.State.RELEASED, Movement.State.LAPSED);

    /** The columns of an account's row. */
    private static final int BALANCE = 0;

    private static final int FLOOR = 1;
    private static final int HELD = 2;
    private static final int INCOMING = 3;

    /** What a record starts with, unless it is that of one leg, which starts with a digit. */
    private static final byte SEVERAL_LEGS = 'm';

    private static final byte HOLD = 'h';

    private record StoredAccount(String name, long balance, long floor, long held, long incoming) implements Account {}

    private record StoredMovement(String id, State state, List<Leg> legs, long captured, Optional<Instant> time)
            implements Movement {}

    private record Entry(JournalCursor cursor, Kind kind, Optional<String> id, List<Leg> legs, List<Change> changes)
            implements LedgerEntry {}

    private record AccountChange(Account account, long balanceChange, long heldChange) implements LedgerEntry.Change {}

    private LedgerFormat() {}

    static Account account(String name, String row) {
        return account(new JournalRecord.Change(name, List.of(), JournalRecord.columns(row)));
    }

    static Movement movement(String id, byte[] record) {
        if (record[0] != HOLD) {
            return new StoredMovement(id, Movement.State.APPLIED, legs(record), 0, Optional.empty());
        }
        ByteBuffer fields = ByteBuffer.wrap(record).position("h ".length());
        Movement.State state = HOLD_STATES.get((int) Texts.number(fields));
        Instant time = Instant.EPOCH.plus(Texts.number(fields), ChronoUnit.MICROS);
        long captured = Texts.number(fields);
        // The retention, which only the server uses.
        Texts.number(fields);
        return new StoredMovement(id, state, List.of(leg(fields)), captured, Optional.of(time));
    }

    static LedgerEntry entry(JournalRecord record) {
        List<LedgerEntry.Change> changes = record.changes().stream()
                .<LedgerEntry.Change>map(change ->
                        new AccountChange(account(change), change.difference(BALANCE), change.difference(HELD)))
                .toList();
        return new Entry(
                record.cursor(),
                kind(record.kind()),
                Optional.of(record.id()).filter(id -> !id.isEmpty()),
                record.detail().isEmpty() ? List.of() : legs(record.detail().getBytes(UTF_8)),
                changes);
    }

    private static LedgerEntry.Kind kind(String word) {
        return switch (word) {
            case JournalRecord.OPENING -> LedgerEntry.Kind.OPENING_BALANCE;
            case "open" -> LedgerEntry.Kind.ACCOUNT_OPENED;
            case "close" -> LedgerEntry.Kind.ACCOUNT_CLOSED;
            case "move" -> LedgerEntry.Kind.MOVED;
            case "hold" -> LedgerEntry.Kind.HELD;
            case "capture" -> LedgerEntry.Kind.CAPTURED;
            case "release" -> LedgerEntry.Kind.RELEASED;
            case "lapse" -> LedgerEntry.Kind.LAPSED;
            default ->
                throw new IllegalArgumentException("A ledger's journal has an entry of the unknown kind " + word);
        };
    }

    private static Account account(JournalRecord.Change row) {
        return new StoredAccount(
                row.name(), row.after(BALANCE), row.after(FLOOR), row.after(HELD), row.after(INCOMING));
    }

    private static List<Leg> legs(byte[] record) {
        ByteBuffer bytes = ByteBuffer.wrap(record);
        if (record[0] != SEVERAL_LEGS) {
            return List.of(leg(bytes));
        }
        List<Leg> legs = new ArrayList<>();
        for (bytes.get(); bytes.hasRemaining(); ) {
            legs.add(leg(ByteBuffer.wrap(Texts.text(bytes).getBytes(UTF_8))));
        }
        return List.copyOf(legs);
    }

    /** Reads all that is left, which is "amount (length of payer) (payer)(receiver)". */
    private static Leg leg(ByteBuffer bytes) {
        long amount = Texts.number(bytes);
        String payer = Texts.text(bytes);
        String receiver = Texts.text(bytes, bytes.remaining());
        if (payer.isEmpty()) {
            return Leg.deposit(receiver, amount);
        }
        return receiver.isEmpty() ? Leg.withdrawal(payer, amount) : Leg.transfer(payer, receiver, amount);
    }
}
