package dev.baton.simulation;

import dev.baton.core.async.Futures;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.JournalGapException;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.simulation.LedgerState.Figures;
import dev.baton.simulation.Operation.Effect;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads a ledger's journal as an application does. Whenever its copy has caught up, that copy counts as a read of all
 * accounts in the history. So a change that was not appended, or a loss that the reader was not told of, shows there.
 */
final class LedgerJournalReader {
    private static final int PAGE = 250;
    private static final Copy NOTHING = new Copy(JournalCursor.START, Map.of());

    /** An answer that says nothing about the accounts. */
    private enum NoAnswer {
        JOURNAL_IS_OFF,
        NOT_CAUGHT_UP
    }

    private record Copy(JournalCursor cursor, Map<String, Figures> accounts) {
        Copy after(Journal.Page<LedgerEntry> page) {
            Map<String, Figures> next = new TreeMap<>(accounts);
            for (LedgerEntry entry : page.entries()) {
                for (LedgerEntry.Change change : entry.changes()) {
                    next.merge(
                            change.account().name(),
                            new Figures(change.balanceChange(), change.heldChange()),
                            (sum, more) -> new Figures(sum.balance() + more.balance(), sum.held() + more.held()));
                    if (entry.kind() == LedgerEntry.Kind.ACCOUNT_CLOSED) {
                        next.remove(change.account().name());
                    }
                }
            }
            return new Copy(page.next(), next);
        }
    }

    private final Simulation run;
    private final History<LedgerState> history;
    private final Function<ClientProcess, Ledger> ledgers;
    private Copy copy = NOTHING;
    private boolean mayHaveBeenDisabled;

    LedgerJournalReader(Simulation run, History<LedgerState> history, Function<ClientProcess, Ledger> ledgers) {
        this.run = run;
        this.history = history;
        this.ledgers = ledgers;
    }

    /** Notes that a gap may have another cause than a restart. */
    void expectGaps() {
        mayHaveBeenDisabled = true;
    }

    /** Reads one page from the copy's cursor. */
    Call<?> copy(ClientProcess client, Runnable next) {
        Copy before = copy;
        CompletableFuture<Object> read = journal(client)
                .read(before.cursor, PAGE)
                .thenApply(page -> {
                    copy = before.after(page);
                    return page.hasMore() ? NoAnswer.NOT_CAUGHT_UP : copy.accounts;
                });
        return make(client, "copy the journal from " + before.cursor.number(), read, LedgerState::accounts, next);
    }

    /** Adds up an account's statement. */
    Call<?> addUp(ClientProcess client, String account, Runnable next) {
        CompletableFuture<Object> read = journal(client)
                .statement(account, PAGE)
                .thenApply(statement -> statement.entries().stream()
                        .mapToLong(entry -> entry.change(account).orElseThrow().balanceChange())
                        .sum());
        return make(client, "add up " + account, read, state -> state.balances().getOrDefault(account, 0L), next);
    }

    /** Checks that the copy catches up with a journal that is on, once the faults are over. */
    void finish() {
        Supplier<Object> copyOnce = () -> {
            Call<?> call = copy(run.survivor(), () -> {});
            run.runUntil(call::isAnswered, run.now() + Bounds.SLACK, () -> "No answer after the faults: " + call);
            return call.answer;
        };
        // The first read may find a gap, and a hold may lapse during the second.
        run.check(
                Stream.generate(copyOnce).limit(4).anyMatch(Map.class::isInstance),
                () -> "The copy of the journal does not catch up");
    }

    private Call<?> make(
            ClientProcess client,
            String label,
            CompletableFuture<Object> read,
            Function<LedgerState, Object> answer,
            Runnable next) {
        Operation<LedgerState> operation = new Operation<>(
                label,
                baton -> read,
                state -> new Effect<>(state, state.hasJournal() ? answer.apply(state) : NoAnswer.JOURNAL_IS_OFF));
        return run.calls.make(client, "ledger." + label, Futures.recover(read, this::explain), ended -> {
            if (ended.isAnswered() && ended.answer != NoAnswer.NOT_CAUGHT_UP) {
                history.add(ended, operation, false);
            }
            next.run();
        });
    }

    private Optional<Object> explain(Throwable failure) {
        if (failure instanceof JournalGapException gap) {
            run.trace.require(
                    gap.reason() == JournalGapException.Reason.ROLLED_BACK
                            && (run.faults.hasRestarted() || mayHaveBeenDisabled),
                    () -> "A reader was told of a gap that has no cause: " + gap);
            copy = NOTHING;
            return Optional.of(NoAnswer.NOT_CAUGHT_UP);
        }
        return failure instanceof IllegalStateException ? Optional.of(NoAnswer.JOURNAL_IS_OFF) : Optional.empty();
    }

    private Journal.Async<LedgerEntry> journal(ClientProcess client) {
        return ledgers.apply(client).journal().async();
    }
}
