package dev.baton.console.operator.stock;

import com.google.common.base.Ascii;
import dev.baton.Baton;
import dev.baton.Page;
import dev.baton.console.operator.Refusal;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Account;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Journal;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Movement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** A ledger's accounts, holds and movements. An operator can release a hold, and cannot move money. */
public final class LedgerOperations extends JournaledOperations<LedgerEntry> {
    private final Baton baton;

    public LedgerOperations(Baton baton, Catalog catalog) {
        super(catalog, ObjectKind.LEDGER, "ledgers");
        this.baton = baton;
    }

    /** Returns a page of the accounts whose names contain a text, which may be empty. */
    public Page<Account> accounts(String name, String search, Optional<String> after, int size) {
        Ledger ledger = baton.ledger(name);
        return new Search<>(ledger::accounts, ledger::accounts)
                .named(search, Account::name, ledger::account, after, size);
    }

    /** Returns an account, unless it was never opened or is closed. */
    public Optional<Account> findAccount(String name, String account) {
        return baton.ledger(name).account(account);
    }

    public Account account(String name, String account) {
        return findAccount(name, account)
                .orElseThrow(() -> new Refusal("Ledger \"" + name + "\" has no account \"" + account + "\""));
    }

    public Movement movement(String name, String id) {
        return baton.ledger(name)
                .movement(id)
                .orElseThrow(() -> new Refusal("Ledger \"" + name + "\" remembers no movement \"" + id + "\""));
    }

    /** Returns a page of the open holds, the next to lapse first: all, or those that an account pays or receives. */
    public Page<Movement> holds(String name, Optional<String> account, Optional<String> after, int size) {
        Ledger ledger = baton.ledger(name);
        if (account.flatMap(ledger::account)
                .filter(found -> found.held() == 0 && found.incoming() == 0)
                .isPresent()) {
            return Page.of(List.of(), Optional.empty());
        }
        Predicate<Movement> fits = hold -> hold.legs().stream()
                .anyMatch(leg -> leg.payer().equals(account) || leg.receiver().equals(account));
        return new Search<>(ledger::holds, ledger::holds).page(account.map(given -> fits), after, size);
    }

    /** Ends a hold and moves nothing. Returns false if it had been released before, so it is safe to repeat. */
    public boolean releaseHold(String name, String id) {
        HoldResult result = baton.ledger(name).release(id);
        return switch (result.outcome()) {
            case APPLIED -> true;
            case DUPLICATE -> false;
            default ->
                throw new Refusal("Nothing was changed: "
                        + result.state()
                                .map(state -> "\"" + id + "\" is no open hold, but " + Ascii.toLowerCase(state.name()))
                                .orElse("ledger \"" + name + "\" has no hold \"" + id + "\""));
        };
    }

    @Override
    Journal<LedgerEntry> journalOf(String name) {
        return baton.ledger(name).journal();
    }

    @Override
    CompletableFuture<Boolean> isRolledBack(String name) {
        return baton.ledger(name).async().isRolledBack();
    }

    @Override
    boolean goOnAfterLoss(String name) {
        return baton.ledger(name).acceptLoss();
    }

    @Override
    boolean names(LedgerEntry entry, String account) {
        return entry.change(account).isPresent();
    }
}
