package dev.baton.acceptance.release;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.baton.BatonException;
import dev.baton.counter.Account;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.tck.server.Server;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The first release shares a ledger until that has a hold or a journal, and from then on fails before it writes. */
class SharedLedgersTest {
    @RegisterExtension
    static final TwoReleases RELEASES = new TwoReleases();

    enum FirstUse {
        HOLD,
        HOLD_THAT_HAS_ENDED,
        JOURNAL,
        JOURNAL_THAT_IS_OFF_AGAIN
    }

    @ParameterizedTest
    @EnumSource
    void eachCallOfTheFirstReleaseFailsAndWritesNothing(FirstUse use) {
        String name = "bank" + use;
        setUpWithTheFirstRelease(name);
        RELEASES.main().run(baton -> {
            Ledger bank = baton.ledger(name);
            switch (use) {
                case HOLD -> bank.hold("room", "ann", "bo", 10, ofDays(1));
                case HOLD_THAT_HAS_ENDED -> {
                    bank.hold("room", "ann", "bo", 10, ofDays(1));
                    bank.release("room");
                }
                case JOURNAL -> bank.journal().enable(10);
                case JOURNAL_THAT_IS_OFF_AGAIN -> {
                    bank.journal().enable(10);
                    bank.journal().disable();
                }
            }
        });

        Map<String, Object> before = keysOf(name);
        RELEASES.old().run(baton -> {
            Ledger bank = baton.ledger(name);
            List<ThrowingCallable> calls = List.of(
                    () -> bank.open("cy"),
                    () -> bank.open("ann", -1),
                    () -> bank.deposit("tip", "ann", 1),
                    () -> bank.withdraw("cash", "ann", 10),
                    () -> bank.transfer("rent", "ann", "bo", 10),
                    () -> bank.balance("ann"),
                    () -> bank.balances(List.of("ann", "bo")));
            for (ThrowingCallable call : calls) {
                assertThatExceptionOfType(BatonException.class).isThrownBy(call).withMessageContaining("WRONGTYPE");
            }
            // A repeat looks only at the movement's record, so its answer is still true.
            assertThat(bank.deposit("wage", "ann", 10)).isEqualTo(Ledger.Outcome.DUPLICATE);
        });
        assertThat(keysOf(name)).isEqualTo(before);

        RELEASES.main().run(baton -> {
            Ledger bank = baton.ledger(name);
            assertThat(bank.balances(List.of("ann", "bo", "cy"))).isEqualTo(Map.of("ann", 10L, "bo", 0L));
            assertThat(bank.account("ann").map(Account::floor)).hasValue(-5L);
            assertThat(bank.deposit("wage", "ann", 10)).isEqualTo(Ledger.Outcome.DUPLICATE);
        });
    }

    @Test
    void theFirstReleaseCannotBeginALedgerThatHasOnlyAJournal() {
        RELEASES.main().run(baton -> baton.ledger("empty").journal().enable(10));
        RELEASES.old()
                .run(baton -> assertThatExceptionOfType(BatonException.class)
                        .isThrownBy(() -> baton.ledger("empty").open("ann"))
                        .withMessageContaining("WRONGTYPE"));
    }

    @Test
    void everythingElseLeavesALedgerShared() {
        setUpWithTheFirstRelease("shared");
        RELEASES.main().run(baton -> {
            Ledger bank = baton.ledger("shared");
            assertThat(bank.movement("wage").map(Movement::legs)).hasValue(List.of(Leg.deposit("ann", 10)));
            assertThat(bank.hold("room", "ann", 16, ofDays(1)).outcome())
                    .isEqualTo(HoldResult.Outcome.INSUFFICIENT_FUNDS);
            assertThat(bank.release("room").outcome()).isEqualTo(HoldResult.Outcome.UNKNOWN_HOLD);
            assertThat(bank.journal().disable()).isFalse();
            assertThat(bank.holds(1).items()).isEmpty();
            assertThat(bank.accounts(9).items()).hasSize(2);
            bank.move("one", List.of(Leg.transfer("ann", "bo", 4)));
            bank.move("two", List.of(Leg.transfer("bo", "ann", 4), Leg.withdrawal("ann", 1)));
            assertThat(bank.close("bo")).isEqualTo(Ledger.CloseOutcome.CLOSED);
        });
        RELEASES.old().run(baton -> {
            Ledger bank = baton.ledger("shared");
            assertThat(List.of(
                            bank.transfer("one", "ann", "bo", 4),
                            bank.transfer("two", "bo", "ann", 4),
                            bank.deposit("tip", "bo", 1),
                            bank.withdraw("cash", "ann", 14)))
                    .containsExactly(
                            Ledger.Outcome.DUPLICATE,
                            Ledger.Outcome.CONFLICT,
                            Ledger.Outcome.UNKNOWN_RECEIVER,
                            Ledger.Outcome.APPLIED);
            assertThat(bank.balance("ann")).hasValue(-5);
        });
    }

    private static void setUpWithTheFirstRelease(String name) {
        RELEASES.old().run(baton -> {
            Ledger bank = baton.ledger(name);
            bank.open("ann", -5);
            bank.open("bo");
            bank.deposit("wage", "ann", 10);
        });
    }

    /** Returns a ledger's keys but for receipts, with what its hashes and strings hold. */
    private static Map<String, Object> keysOf(String name) {
        Server server = RELEASES.redis().dataNodes().get(0);
        Map<String, Object> keys = new TreeMap<>();
        for (Object found : (List<?>) server.command("KEYS", "*ledger:{" + name + "}*")) {
            String key = String.valueOf(found);
            Object type = server.command("TYPE", key);
            if (!key.contains(":receipt:")) {
                keys.put(
                        key, type.equals("zset") ? type : server.command(type.equals("hash") ? "HGETALL" : "GET", key));
            }
        }
        assertThat(keys).hasSizeGreaterThan(2);
        return keys;
    }
}
