package dev.baton.console.page.stock;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.baton.console.Browser;
import dev.baton.console.ConsoleFixture;
import dev.baton.console.html.Link;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Concern.Severity;
import dev.baton.console.operator.Survey;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.RolledBackException;
import dev.baton.spi.Endpoint.Topology;
import dev.baton.tck.server.Deployment;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LedgerPagesTest {
    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    private final Ledger bank = fixture.baton().ledger("wallets");

    @Test
    void anAccountSaysHowToGetAStatementAndThenShowsItByTime() {
        List.of("ann", MARKUP).forEach(bank::open);
        bank.deposit("top-up:1", "ann", 25_000);

        Browser browser = fixture.open(LedgerPages.SHARED.list())
                .follow("wallets")
                .follow("ann")
                .screenshots("no-journal");
        assertThat(browser.text()).contains("keeps no journal", "baton ledgers enable-journal");
        assertThat(browser.press("Turn the journal on").type("capacity", "4").confirm())
                .contains("newest 4 changes");
        bank.transfer(MARKUP, "ann", MARKUP, 1_200);
        bank.hold("hotel:77", "ann", 9_000, ofHours(2));
        bank.withdraw("coffee:9", "ann", 350);

        browser.reload().assertFitsPhone().screenshots("account");
        assertThat(browser.tile("Available")).isEqualTo("14,450");
        assertThat(browser.rows()).hasSizeGreaterThanOrEqualTo(3);
        assertThat(browser.rows().get(0)).contains("coffee:9 outside -350 23,450");
        assertThat(browser.rows().get(2)).contains(MARKUP + " " + MARKUP + " -1,200 23,800");
        assertThat(browser.type("until", "1d").follow("Show").text())
                .contains("No entries in this period", "goes back");
        assertThat(browser.follow("Last hour").follow(MARKUP).text()).contains("applied", "1,200");

        assertThat(browser.follow("wallets")
                        .follow("Journal")
                        .screenshots("ledger-journal")
                        .text())
                .contains("Older entries have been dropped");
        assertThat(browser.press("Turn off").confirm()).contains("Deleted the journal");
        assertThat(bank.journal().status()).isEmpty();
    }

    @Test
    void aHoldIsReleased() {
        List.of("ann", "bo").forEach(account -> bank.open(account, -100));
        bank.hold(MARKUP, "ann", 60, ofHours(1));
        bank.hold("other", "bo", 1, ofHours(2));

        Browser browser = fixture.open(LedgerPages.SHARED.page("wallets", "holds"))
                .assertFitsPhone()
                .screenshots("holds");
        assertThat(browser.rows()).hasSize(2);
        assertThat(browser.follow("ann").follow("Open holds").rows())
                .singleElement()
                .asString()
                .startsWith(MARKUP + " ann outside 60");
        assertThat(browser.follow(MARKUP).press("Release").confirm()).startsWith("Released " + MARKUP);
        assertThat(bank.account("ann").orElseThrow().held()).isZero();
    }

    @Test
    void whatTheServerHasLostIsShownUntilTheLossIsAccepted() {
        try (Deployment redis = Deployment.start(Topology.STANDALONE);
                ConsoleFixture own = ConsoleFixture.on(redis)) {
            Ledger ledger = own.baton().ledger("wallets");
            Inventory shop = own.baton().inventory("shop");
            ledger.open("ann");
            shop.restock("hat", 1);
            redis.dataNodes().get(0).command("FLUSHALL");
            assertThatThrownBy(() -> ledger.open("bo")).isInstanceOf(RolledBackException.class);
            assertThatThrownBy(() -> shop.restock("hat", 1)).isInstanceOf(RolledBackException.class);

            assertThat(List.of(
                            own.operator().ledgers().survey(),
                            own.operator().stock().survey()))
                    .flatExtracting(Survey::concerns)
                    .extracting(Concern::severity, Concern::name)
                    .containsExactly(tuple(Severity.CRITICAL, "wallets"), tuple(Severity.CRITICAL, "shop"));
            Browser browser = own.open(LedgerPages.SHARED.list());
            assertThat(browser.rows()).containsExactly("wallets rolled back: refuses writes off");
            assertThat(browser.follow("wallets")
                            .screenshots("rolled-back")
                            .press("Accept the loss")
                            .confirm())
                    .contains("takes writes again");
            assertThat(browser.text()).doesNotContain("rolled back");
            assertThat(ledger.open("bo")).isTrue();

            Link accept = InventoryPages.SHARED.page("shop", "accept-loss");
            assertThat(own.act(accept).body()).contains("takes writes again");
            assertThat(own.act(accept).body()).contains("was not refusing writes");
        }
    }
}
