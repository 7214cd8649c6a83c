package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Mistakes in the scripts for ledgers, their holds, and journals. */
final class LedgerMutants {
    static final List<Mutant> ALL = List.of(
            script("a payer is not debited", "LEDGER-1", "payer.balance = paid", ""),
            script(
                    "a balance may overflow",
                    "LEDGER-2",
                    "receiver and not is_in_range(receiver.held",
                    "false and not is_in_range(receiver.held"),
            script(
                    "the legs before a refused one stay",
                    "LEDGER-3 LEDGER-4",
                    "for applied = 1, i - 1,",
                    "for applied = 1, 0,"),
            script("a movement cannot be looked up", "LEDGER-4", "or redis.call('GET', KEYS[7]))", "or false)"),
            script("an account in debt can be closed", "LEDGER-5", "(account.balance[1] < ZERO[1] or", "(false and"),
            script("a listing ends with its first step", "LEDGER-5", "append(reply, page[1])", "append(reply, '0')"),
            script("what is held can be spent", "HOLD-1", "payer.held and minus(paid, payer.held) or paid", "paid"),
            script(
                    "a capture always takes the whole hold",
                    "HOLD-1",
                    "apply_leg(ledger.accounts, from, to, amount) ~=",
                    "apply_leg(ledger.accounts, from, to, parse_long(held_text)) ~="),
            script(
                    "a release frees nothing",
                    "HOLD-1",
                    "free_held_amount(ledger, hold)\n  record_change(ledger, 'release'",
                    "parse_leg(hold.leg)\n  record_change(ledger, 'release'"),
            script("a hold keeps no room", "HOLD-2", "receiver.held and plus(received, receiver.incoming) or ", ""),
            script("a hold never lapses", "HOLD-3", "time = ledger.now + term", "time = 2 ^ 52"),
            script("a backlog of lapses is ignored", "HOLD-4", "return #overdue > most", "return false"),
            script("a page of holds starts at the last one's time", "HOLD-5", "low = middle + 1", "high = low"),
            script(
                    "a lapse is not appended",
                    "HOLD-6 JOURNAL-1",
                    "record_change(ledger, 'lapse', id, hold.leg, accounts_of_leg(from, to))",
                    ""),
            script(
                    "an account that changes first has no opening entry",
                    "JOURNAL-2",
                    "if before ~= '' and",
                    "if false and"),
            script(
                    "a reader skips what was dropped",
                    "JOURNAL-3",
                    "if number <= journal.trimmed then",
                    "if false then"),
            script("a closed account is never forgotten", "JOURNAL-3", "if removed and", "if false and"),
            script(
                    "a statement skips no other account",
                    "JOURNAL-4",
                    "or number_before(number, entry)",
                    "or number - 1"),
            script(
                    "a search by time passes the entry of that time",
                    "JOURNAL-8",
                    "time_of_entry(get_entry(middle)) < time",
                    "time_of_entry(get_entry(middle)) <= time"),
            script(
                    "a cursor is only a number",
                    "JOURNAL-5 JOURNAL-6",
                    "time_of_entry(cursor_entry) ~= cursor_time",
                    "false"),
            script(
                    "a further step turns the journal on again",
                    "JOURNAL-7",
                    "if capacity == (-1) and journal then\n  capacity = journal.capacity",
                    "if capacity == (-1) then\n  capacity = journal and journal.capacity or 3"));

    private LedgerMutants() {}
}
