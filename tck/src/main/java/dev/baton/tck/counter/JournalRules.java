package dev.baton.tck.counter;

import static dev.baton.counter.JournalCursor.OLDEST_KEPT;
import static dev.baton.counter.JournalCursor.START;
import static dev.baton.counter.JournalGapException.Reason.ROLLED_BACK;
import static dev.baton.counter.JournalGapException.Reason.TRIMMED;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.counter.LedgerCopy.PAGE;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.counter.Account;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.JournalGapException;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Leg;
import dev.baton.counter.RolledBackException;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The rules for a journal, which they try on a ledger. */
public final class JournalRules {
    @Rule(
            id = "JOURNAL-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "Once a journal is on, it has the opening balances and then every change by any client, in order. That"
                            + " includes a lapse in a ledger that nobody writes to, and nothing that was refused or repeated.")
    public void everyChangeIsAppended(Stage stage) {
        Ledger ledger = stage.client().ledger("bank");
        ledger.open("ann");
        ledger.deposit("wage", "ann", 100);
        Ledger auditor = stage.client().ledger("bank");
        assertThat(auditor.journal().status()).isEmpty();
        assertThatIllegalStateException().isThrownBy(() -> auditor.journal().read(START, 1));
        assertThat(List.of(auditor.journal().enable(100), auditor.journal().enable(100)))
                .containsExactly(true, false);

        ledger.open("bo");
        ledger.transfer("rent 3:é", "ann", "bo", 10);
        ledger.transfer("rent 3:é", "ann", "bo", 10);
        ledger.withdraw("refused", "bo", 11);
        ledger.hold("room", "ann", "bo", 20, ofDays(1));
        ledger.capture("room", 15);
        ledger.hold("cash", "ann", 5, ofDays(1));
        ledger.release("cash");
        ledger.move("back", List.of(Leg.transfer("bo", "ann", 20), Leg.withdrawal("bo", 5)));
        ledger.close("bo");
        ledger.hold("brief", "ann", 1, ofMillis(1));
        stage.pass(ofMillis(5));

        LedgerCopy copy = new LedgerCopy().catchUp(auditor);
        assertThat(copy.entries)
                .extracting(entry -> entry.kind() + " " + entry.id().orElse("-") + " " + entry.legs())
                .containsExactly(
                        "OPENING_BALANCE - []",
                        "ACCOUNT_OPENED - []",
                        "MOVED rent 3:é [10 from ann to bo]",
                        "HELD room [20 from ann to bo]",
                        "CAPTURED room [15 from ann to bo]",
                        "HELD cash [5 from ann]",
                        "RELEASED cash [5 from ann]",
                        "MOVED back [20 from bo to ann, 5 from bo]",
                        "ACCOUNT_CLOSED - []",
                        "HELD brief [1 from ann]",
                        "LAPSED brief [1 from ann]");
        assertThat(copy.accounts).isEqualTo(LedgerCopy.list(ledger));
        assertThat(auditor.journal().status().map(Journal.Status::end))
                .hasValue(copy.entries.get(10).cursor());
    }

    @Rule(
            id = "JOURNAL-2",
            text =
                    "A journal opens in steps while accounts are changed, opened and closed, and still adds up. If the client"
                            + " that began it is cut off, a reader finishes it. One that is too small for the accounts is refused.")
    public void opensInSteps(Stage stage) {
        int count = 700;
        Link link = stage.link();
        Journal<LedgerEntry> journal = link.client().ledger("bank").journal();
        Ledger ledger = stage.client().ledger("bank");
        many(count, i -> ledger.async().open("a" + i, -9));
        many(count / 4, i -> ledger.async().deposit("d" + i, "a" + i, i + 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ledger.journal().enable(count - 1))
                .withMessageContaining(count + " entries");
        assertThat(ledger.journal().status()).isEmpty();

        Fault firstStep = link.holdReply(Aim.script("journal/control"));
        CompletableFuture<Boolean> enabling = journal.async().enable(10_000);
        stage.await("the journal is on", () -> ledger.journal().status().isPresent());
        enabling.cancel(false);
        firstStep.release();
        assertThat(ledger.journal().status().orElseThrow().isOpening() || stage.simulated())
                .as("whether one step leaves accounts to open")
                .isTrue();
        many(30, i -> ledger.async().transfer("t" + i, "a" + i, "a" + (count / 2 + i), 2));
        many(30, i -> ledger.async().close("a" + (count - 1 - i)));
        many(30, i -> ledger.async().open("new " + i));
        assertThat(ledger.journal().statement("a100", 9).entries())
                .extracting(entry -> entry.changes().get(0).balanceChange())
                .containsExactly(101L);
        assertThat(LedgerCopy.replay(ledger)).hasSize(count).isEqualTo(LedgerCopy.list(ledger));

        ledger.journal().disable();
        assertThat(outcome(ledger.journal().async().enable(count))).isTrue();
        assertThat(ledger.journal().status().orElseThrow())
                .returns(false, Journal.Status::isOpening)
                .returns((long) count, Journal.Status::size);
    }

    @Rule(
            id = "JOURNAL-3",
            text =
                    "A journal keeps no more entries than its capacity, nor anything of an account whose entries are gone. A"
                            + " reader that has missed an entry is told so, and one that has only just kept up is not.")
    public void isBounded(Stage stage) {
        Ledger ledger = stage.client().ledger("bank");
        Journal<LedgerEntry> journal = ledger.journal();
        journal.enable(1000);
        JournalCursor whileEmpty = journal.read(OLDEST_KEPT, PAGE).next();
        ledger.open("gone");
        ledger.close("gone");
        ledger.open("ann");
        many(497, i -> ledger.async().deposit("d" + i, "ann", 1));
        List<LedgerEntry> all = new LedgerCopy().catchUp(ledger).entries;

        assertThat(journal.enable(3)).isFalse();
        assertThat(numbers(journal.read(OLDEST_KEPT, PAGE).entries())).containsExactly(498L, 499L, 500L);
        ledger.deposit("one more", "ann", 1);
        assertThat(numbers(journal.read(all.get(497).cursor(), PAGE).entries())).containsExactly(499L, 500L, 501L);
        assertGap(TRIMMED, () -> journal.read(all.get(496).cursor(), PAGE));
        assertGap(TRIMMED, () -> journal.read(START, PAGE));
        assertGap(TRIMMED, () -> journal.read(whileEmpty, PAGE));
        assertThat(journal.status().orElseThrow())
                .returns(3L, Journal.Status::capacity)
                .returns(3L, Journal.Status::size);
        assertThat(stage.command("HLEN", stage.prefix() + ":v1:ledger:{bank}:journal"))
                .as("the entries, the journal's state, and ann's newest entry")
                .isEqualTo(5L);
    }

    @Rule(
            id = "JOURNAL-4",
            text =
                    "A statement has one account's entries, newest first and in pages, and says if older ones were dropped.")
    public void statements(Stage stage) {
        Ledger ledger = stage.client().ledger("bank");
        Journal<LedgerEntry> journal = ledger.journal();
        journal.enable(7);
        List.of("ann", "bo").forEach(ledger::open);
        ledger.deposit("wage", "ann", 100);
        ledger.deposit("gift", "bo", 1);
        ledger.transfer("rent", "bo", "ann", 1);
        ledger.withdraw("cash", "ann", 30);

        Journal.Statement<LedgerEntry> first = journal.statement("ann", 2);
        assertThat(first.entries())
                .extracting(entry -> entry.change("ann").orElseThrow().account().balance())
                .containsExactly(71L, 101L);
        JournalCursor older = first.older().orElseThrow();
        Journal.Statement<LedgerEntry> last = journal.statement("ann", older, 2);
        assertThat(numbers(last.entries())).containsExactly(3L, 1L);
        assertThat(last.older()).isEmpty();
        assertThat(last.isCutShort()).isFalse();
        assertThat(journal.statement("nobody", 2).entries()).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> journal.statement("nobody", older, 2));

        many(2, i -> ledger.async().deposit("tip " + i, "bo", 1));
        Journal.Statement<LedgerEntry> shortened = journal.statement("ann", older, 2);
        assertThat(numbers(shortened.entries())).containsExactly(3L);
        assertThat(shortened.isCutShort()).isTrue();
    }

    @Rule(
            id = "JOURNAL-8",
            text = "All entries can be read newest first and in pages, and the first one since any time can be found.")
    public void newestAndByTime(Stage stage) {
        Ledger ledger = stage.client().ledger("bank");
        Journal<LedgerEntry> journal = ledger.journal();
        assertThatIllegalStateException().isThrownBy(() -> journal.firstSince(Instant.EPOCH));
        journal.enable(5);
        assertThat(journal.newest(1).entries()).isEmpty();
        assertThat(journal.firstSince(Instant.EPOCH)).isEmpty();
        List.of("a", "b", "c", "d", "e", "f", "g").forEach(ledger::open);

        Journal.Statement<LedgerEntry> first = journal.newest(3);
        assertThat(numbers(first.entries())).containsExactly(7L, 6L, 5L);
        Journal.Statement<LedgerEntry> last =
                outcome(journal.async().newest(first.older().orElseThrow(), 3));
        assertThat(numbers(last.entries())).containsExactly(4L, 3L);
        assertThat(last.older()).isEmpty();
        assertThat(last.isCutShort()).isTrue();

        List<LedgerEntry> kept = journal.read(OLDEST_KEPT, PAGE).entries();
        Stream<Instant> times = kept.stream()
                .flatMap(entry -> Stream.of(entry.time(), entry.time().plusNanos(1)));
        Stream.concat(times, Stream.of(Instant.MIN, Instant.MAX))
                .forEach(time -> assertThat(journal.firstSince(time))
                        .isEqualTo(kept.stream()
                                .filter(entry -> !entry.time().isBefore(time))
                                .map(LedgerEntry::cursor)
                                .findFirst()));
    }

    @Rule(
            id = "JOURNAL-5",
            text = "A cursor from before a journal was turned off is refused, also when new entries have its number.")
    public void cursorOfAnEarlierJournal(Stage stage) {
        Ledger ledger = stage.client().ledger("bank");
        Journal<LedgerEntry> journal = ledger.journal();
        journal.enable(2);
        ledger.open("ann");
        ledger.deposit("wage", "ann", 1);
        JournalCursor cursor = journal.read(START, PAGE).next();

        assertThat(List.of(journal.disable(), journal.disable())).containsExactly(true, false);
        assertGap(ROLLED_BACK, () -> journal.read(cursor, PAGE));
        stage.pass(ofMillis(1));
        journal.enable(2);
        // The cursor is ahead of the journal, then at its newest entry, at its oldest, and just before that.
        LongStream.rangeClosed(1, 4).forEach(i -> {
            assertGap(ROLLED_BACK, () -> journal.read(cursor, PAGE));
            assertGap(ROLLED_BACK, () -> journal.statement("ann", cursor, PAGE));
            ledger.deposit("tip " + i, "ann", 1);
        });
    }

    @Rule(
            id = "JOURNAL-6",
            needs = OWN_SERVER,
            mostlyWaits = true,
            text =
                    "When a restart loses a capture, the ledger refuses to end the hold again until the loss is accepted. A"
                            + " reader that has copied the capture is told, before and after new entries take its place.")
    public void rolledBackServer(Stage stage) {
        Ledger ledger = stage.client().ledger("bank");
        Journal<LedgerEntry> journal = ledger.journal();
        journal.enable(100);
        ledger.open("ann", -10);
        ledger.hold("room", "ann", 10, ofDays(1));
        JournalCursor saved = journal.read(START, PAGE).next();
        stage.server().command("SAVE");
        ledger.capture("room");
        JournalCursor lost = journal.read(saved, PAGE).next();

        stage.server().restartFromSnapshot();
        Ledger fresh = stage.client().ledger("bank");
        assertThatExceptionOfType(RolledBackException.class).isThrownBy(() -> fresh.release("room"));
        assertThatExceptionOfType(RolledBackException.class).isThrownBy(fresh.journal()::disable);
        assertThat(fresh.account("ann").map(Account::held)).hasValue(10L);
        assertGap(ROLLED_BACK, () -> fresh.journal().read(lost, PAGE));

        assertThat(outcome(fresh.async().isRolledBack())).isTrue();
        fresh.acceptLoss();
        assertThat(fresh.isRolledBack()).isFalse();
        fresh.release("room");
        fresh.deposit("wage", "ann", 1);
        assertGap(ROLLED_BACK, () -> fresh.journal().read(lost, PAGE));
        assertThat(fresh.journal().read(saved, PAGE).entries())
                .extracting(LedgerEntry::kind)
                .containsExactly(LedgerEntry.Kind.RELEASED, LedgerEntry.Kind.MOVED);
    }

    @Rule(
            id = "JOURNAL-7",
            text = "A call that turns a journal on, and is still taking its steps, does not undo a later one that sets"
                    + " another capacity or turns the journal off.")
    public void laterSettingStands(Stage stage) {
        Link link = stage.link();
        Journal<LedgerEntry> slow = link.client().ledger("bank").journal();
        Ledger ledger = stage.client().ledger("bank");
        Journal<LedgerEntry> journal = ledger.journal();
        journal.enable(1000);
        ledger.open("ann");
        many(500, i -> ledger.async().deposit("d" + i, "ann", 1));

        shrinkAround(stage, link, slow, () -> journal.enable(1000));
        assertThat(journal.status().orElseThrow())
                .returns(1000L, Journal.Status::capacity)
                .satisfies(status -> assertThat(status.size()).isGreaterThan(250));

        shrinkAround(stage, link, slow, journal::disable);
        assertThat(journal.status()).isEmpty();
    }

    /** Lowers the capacity so far that it takes several steps, and runs {@code meanwhile} after the first. */
    private static void shrinkAround(Stage stage, Link link, Journal<LedgerEntry> slow, Runnable meanwhile) {
        Journal<LedgerEntry> observer = stage.client().ledger("bank").journal();
        Fault firstStep = link.holdReply(Aim.script("journal/control"));
        CompletableFuture<Boolean> shrinking = slow.async().enable(3);
        stage.await(
                "the first step has run", () -> observer.status().orElseThrow().capacity() == 3);
        meanwhile.run();
        firstStep.release();
        assertThat(outcome(shrinking)).as("whether the journal was off").isFalse();
    }

    private static List<Long> numbers(List<LedgerEntry> entries) {
        return entries.stream().map(LedgerEntry::number).toList();
    }

    private static void assertGap(JournalGapException.Reason reason, ThrowingCallable read) {
        assertThatExceptionOfType(JournalGapException.class)
                .isThrownBy(read)
                .returns(reason, JournalGapException::reason)
                .withMessageContaining("bank");
    }
}
