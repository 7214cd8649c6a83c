package dev.baton.tck.counter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Page;
import dev.baton.counter.Account;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.tck.counter.LedgerModel.Figures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A ledger's accounts as an application has them that adds up the changes in its journal. */
final class LedgerCopy {
    /** The most that a call takes. */
    static final int PAGE = 250;

    final Map<String, Figures> accounts = new HashMap<>();
    final List<LedgerEntry> entries = new ArrayList<>();
    private JournalCursor cursor = JournalCursor.START;

    /** Returns the accounts that a whole journal adds up to. */
    static Map<String, Figures> replay(Ledger ledger) {
        return new LedgerCopy().catchUp(ledger).accounts;
    }

    /** Returns the accounts that the ledger itself lists. */
    static Map<String, Figures> list(Ledger ledger) {
        Map<String, Figures> listed = new HashMap<>();
        for (Page<Account> page = ledger.accounts(PAGE);
                ;
                page = ledger.accounts(page.next().get(), PAGE)) {
            page.items().forEach(account -> listed.put(account.name(), figures(account)));
            if (page.next().isEmpty()) {
                return listed;
            }
        }
    }

    static Figures figures(Account account) {
        return new Figures(account.balance(), account.held(), account.incoming());
    }

    /** Reads until the journal has no more. The cursor goes through its text, as one from a database does. */
    LedgerCopy catchUp(Ledger ledger) {
        Journal.Page<LedgerEntry> page;
        do {
            page = ledger.journal().read(JournalCursor.parse(cursor.toString()), PAGE);
            page.entries().forEach(this::add);
            cursor = page.next();
        } while (page.hasMore());
        return this;
    }

    private void add(LedgerEntry entry) {
        entries.add(entry);
        assertThat(entry.number()).as("the number of %s", entry).isEqualTo(entries.size());
        boolean isFirst =
                entry.kind() == LedgerEntry.Kind.OPENING_BALANCE || entry.kind() == LedgerEntry.Kind.ACCOUNT_OPENED;
        for (LedgerEntry.Change change : entry.changes()) {
            Account account = change.account();
            assertThat(accounts.containsKey(account.name()))
                    .as("whether the account is known before %s", entry)
                    .isEqualTo(!isFirst);
            Figures before = accounts.getOrDefault(account.name(), new Figures(0, 0, 0));
            Figures after = new Figures(
                    before.balance() + change.balanceChange(), before.held() + change.heldChange(), account.incoming());
            assertThat(after).as("the sum of the changes up to %s", entry).isEqualTo(figures(account));
            accounts.put(account.name(), after);
            if (entry.kind() == LedgerEntry.Kind.ACCOUNT_CLOSED) {
                accounts.remove(account.name());
            }
        }
    }
}
