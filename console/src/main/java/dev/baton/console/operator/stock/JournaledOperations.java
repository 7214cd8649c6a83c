package dev.baton.console.operator.stock;

import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Concern.Severity;
import dev.baton.console.operator.Concurrently;
import dev.baton.console.operator.Refusal;
import dev.baton.console.operator.Survey;
import dev.baton.console.operator.Survey.Figure;
import dev.baton.core.async.Blocking;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.JournalEntry;
import dev.baton.counter.JournalGapException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * What inventories and ledgers have in common: each may keep a journal, and may have been rolled back.
 *
 * @param <E> the journal's entries
 */
public abstract class JournaledOperations<E extends JournalEntry> {
    private static final int MOST_SURVEYED = 200;

    private final Catalog catalog;
    private final ObjectKind kind;
    private final String command;

    /** How an inventory or a ledger stands. {@code journal} is empty while that is off. */
    public record Condition(String name, boolean isRolledBack, Optional<Journal.Status> journal) {}

    /** @param command the family's word on the command line */
    JournaledOperations(Catalog catalog, ObjectKind kind, String command) {
        this.catalog = catalog;
        this.kind = kind;
        this.command = command;
    }

    abstract Journal<E> journalOf(String name);

    abstract CompletableFuture<Boolean> isRolledBack(String name);

    abstract boolean goOnAfterLoss(String name);

    /** Returns whether an entry names an account or item. */
    abstract boolean names(E entry, String row);

    public final ObjectKind kind() {
        return kind;
    }

    public final Listing<Condition> list(ListingQuery query) {
        Listing<String> names = catalog.names(kind, query);
        return names.withItems(Concurrently.map(names.items(), this::inspect));
    }

    public final Condition condition(String name) {
        return Blocking.join(inspect(name));
    }

    /** Lets writes go on after a loss. It asks first, since accepting would also hide a loss that is yet to be noticed. */
    public final void acceptLoss(String name) {
        if (!Blocking.join(isRolledBack(name)) || !goOnAfterLoss(name)) {
            throw new Refusal(
                    "The " + kind.named(name) + " was not refusing writes. Check the name and the key prefix");
        }
    }

    /** Turns a journal on, or changes its capacity. Returns whether it was off. */
    public final boolean enableJournal(String name, long capacity) {
        return journalOf(name).enable(capacity);
    }

    public final void disableJournal(String name) {
        if (!journalOf(name).disable()) {
            throw new Refusal("The " + kind.named(name) + " has no journal. Check the name and the key prefix");
        }
    }

    /**
     * Returns up to {@code size} entries of a period, newest first.
     *
     * @param row the account or item, or nothing for the entries of all
     * @throws Refusal if the journal is off
     */
    public final Statement<E> statement(
            String name, Optional<String> row, Period period, Optional<String> after, int size) {
        return fromJournal(
                name,
                journal -> new StatementReader<>(journal, row, entry -> names(entry, row.orElseThrow()), period)
                        .page(after, size));
    }

    /** Returns up to {@code size} entries that follow a cursor, oldest first and without a gap. */
    public final Journal.Page<E> entriesAfter(String name, JournalCursor after, int size) {
        return fromJournal(name, journal -> journal.read(after, size));
    }

    /** Returns the time of the oldest entry that a journal has. */
    public final Optional<Instant> journalStart(String name) {
        return fromJournal(name, journal -> journal.firstSince(Instant.EPOCH).map(JournalCursor::time));
    }

    /** Returns the command that turns a journal on. */
    public final String commandToEnable() {
        return "baton " + command + " enable-journal NAME CAPACITY";
    }

    public final Survey survey() {
        Listing<Condition> all = list(ListingQuery.first(MOST_SURVEYED));
        List<Concern> rolledBack = all.items().stream()
                .filter(Condition::isRolledBack)
                .map(each -> new Concern(
                        Severity.CRITICAL,
                        kind,
                        each.name(),
                        "rolled back",
                        "The server has lost acknowledged writes. All writes are refused until the loss is accepted."))
                .toList();
        return new Survey(
                List.of(
                        new Figure(
                                kind == ObjectKind.LEDGER ? "Ledgers" : "Inventories",
                                all.total().orElse(all.items().size())),
                        new Figure("Rolled back", rolledBack.size())),
                rolledBack,
                all.isComplete() && all.next().isEmpty());
    }

    private CompletableFuture<Condition> inspect(String name) {
        return isRolledBack(name)
                .thenCombine(
                        journalOf(name).async().status(), (isLost, journal) -> new Condition(name, isLost, journal));
    }

    /** A journal that is off or has a gap is an answer to the operator, and no fault of the server. */
    private <T> T fromJournal(String name, Function<Journal<E>, T> read) {
        Journal<E> journal = journalOf(name);
        try {
            return read.apply(journal);
        } catch (JournalGapException e) {
            throw new Refusal(String.valueOf(e.getMessage()));
        } catch (IllegalStateException e) {
            if (journal.status().isPresent()) {
                throw e;
            }
            throw new Refusal("The journal of " + kind.named(name) + " is off, so its past changes are not recorded. To"
                    + " record them from now on, run " + commandToEnable());
        }
    }
}
