package dev.baton.console.operator.stock;

import static dev.baton.tck.call.Calls.many;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Page;
import dev.baton.console.ConsoleFixture;
import dev.baton.counter.Account;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Order;
import dev.baton.spi.Endpoint.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Searches and statements that take more than one call, on a Cluster. */
class SearchTest {
    private static final int MANY = 3 * Search.STEP;

    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.on(Topology.CLUSTER);

    private final Inventory shop = fixture.baton().inventory("shop");
    private final Ledger bank = fixture.baton().ledger("bank");

    @Test
    void anItemsReservationsAreFoundBehindManyOthers() {
        List.of("hat", "ink").forEach(item -> shop.restock(item, MANY));
        many(MANY, turn -> shop.async().reserve(Order.of("ink-" + turn, "bo", "ink", 1), ofHours(1)));
        shop.reserve(Order.of("hats", "ann", "hat", 14), ofHours(2));
        StockOperations stock = fixture.operator().stock();

        assertThat(all(after -> stock.reservations("shop", Optional.of("hat"), Optional.empty(), after, 50)))
                .extracting(found -> found.order().id())
                .containsExactly("hats");
        assertThat(all(after -> stock.reservations("shop", Optional.empty(), Optional.of("bo"), after, 50)))
                .hasSize(MANY);
    }

    @Test
    void theAccountWithExactlyTheNameComesFirstAndOnce() {
        many(MANY, turn -> bank.async().open("User-" + turn));
        LedgerOperations ledgers = fixture.operator().ledgers();

        assertThat(all(after -> ledgers.accounts("bank", "User-29", after, 5)))
                .extracting(Account::name)
                .startsWith("User-29")
                .hasSize(11)
                .doesNotHaveDuplicates();
        assertThat(all(after -> ledgers.accounts("bank", "", after, 50))).hasSize(MANY);
    }

    @Test
    void aStatementHasJustItsPeriodForABusyAccountAQuietOneAndAll() {
        List.of("busy", "quiet").forEach(bank::open);
        bank.journal().enable(10_000);
        for (int round = 0; round < 3; round++) {
            String ids = round + "-";
            many(MANY, turn -> bank.async().deposit(ids + turn, "busy", 1));
            bank.deposit(ids + "quiet", "quiet", 1);
        }
        List<LedgerEntry> quiet = bank.journal().statement("quiet", 3).entries();
        Period second = new Period(
                Optional.of(quiet.get(2).time().plusNanos(1)),
                Optional.of(quiet.get(1).time().plusNanos(1)));

        assertThat(ids(Optional.of("quiet"), second)).containsExactly("1-quiet");
        assertThat(ids(Optional.of("busy"), second))
                .hasSize(MANY)
                .doesNotHaveDuplicates()
                .allMatch(id -> id.startsWith("1-"));
        assertThat(ids(Optional.empty(), second)).hasSize(MANY + 1).startsWith("1-quiet");
    }

    private List<String> ids(Optional<String> account, Period period) {
        LedgerOperations ledgers = fixture.operator().ledgers();
        return all(after -> {
            Statement<LedgerEntry> page = ledgers.statement("bank", account, period, after, 50);
            return Page.of(page.entries(), page.next()).map(entry -> entry.id().orElseThrow());
        });
    }

    private static <T> List<T> all(Function<Optional<String>, Page<T>> read) {
        List<T> items = new ArrayList<>();
        Optional<String> after = Optional.empty();
        do {
            Page<T> page = read.apply(after);
            items.addAll(page.items());
            after = page.next();
        } while (after.isPresent());
        return items;
    }
}
