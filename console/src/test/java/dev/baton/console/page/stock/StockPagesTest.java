package dev.baton.console.page.stock;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.console.Browser;
import dev.baton.console.ConsoleFixture;
import dev.baton.console.html.Link;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StockPagesTest {
    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    private final Inventory shop = fixture.baton().inventory("shop").withBuyerCap(20);

    @Test
    void anItemShowsWhoHasReservedIt() {
        shop.journal().enable(1000);
        shop.restock("hat", 40);
        shop.restock(MARKUP, 3);
        shop.reserve(Order.of("order-1041", "ann@example.com", "hat", 10), ofMinutes(10));
        shop.reserve(Order.of(MARKUP, MARKUP, Map.of("hat", 4L, MARKUP, 1L)), ofMinutes(20));
        shop.reserve(Order.of("order-1043", "cy@example.com", MARKUP, 2), ofMinutes(30));

        Browser browser =
                fixture.open(InventoryPages.SHARED.list()).follow("shop").screenshots("inventory");
        assertThat(browser.type("q", "HA").follow("Search").rows()).containsExactly("hat 26 14 0");
        browser.follow("hat").assertFitsPhone().screenshots("item");
        assertThat(browser.tile("Reserved")).isEqualTo("14");
        assertThat(browser.rows())
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("order-1041 ann@example.com 10"),
                        row -> assertThat(row).startsWith(MARKUP + " " + MARKUP + " 4"));

        assertThat(browser.pressInRow("order-1041", "Extend").type("for", "2h").confirm())
                .contains("at least 2 h");
        assertThat(browser.pressInRow(MARKUP, "Cancel order").confirm()).startsWith("Cancelled " + MARKUP);
        assertThat(browser.tile("Reserved")).isEqualTo("10");
        assertThat(browser.follow("History")
                        .assertFitsPhone()
                        .screenshots("item-history")
                        .rows())
                .hasSize(5)
                .first()
                .asString()
                .contains("cancelled " + MARKUP, "30 +4 10 -4");
        assertThat(browser.follow("shop").follow("Reservations").rows()).hasSize(2);
        assertThat(browser.follow("Journal").screenshots("inventory-journal").rows())
                .hasSize(7);
    }

    @Test
    void stockIsCorrectedOnceHoweverOftenTheFormIsSent() {
        shop.restock(MARKUP, 10);
        Browser browser = fixture.open(InventoryPages.item("shop", MARKUP));

        browser.press("Adjust").type("by", "-3").screenshots("adjust");
        browser.driver()
                .executeAsyncScript(
                        "const form = document.querySelector('dialog form');"
                                + "fetch(form.action, {method: 'POST', body: new URLSearchParams(new FormData(form))}).then(() => arguments[0]())");
        assertThat(shop.stock(MARKUP).orElseThrow().available()).isEqualTo(7);
        assertThat(browser.confirm()).contains("done before");
        assertThat(browser.press("Adjust").type("by", "-30").confirm()).contains("only 7");
        assertThat(browser.type("by", "-3").confirm()).contains("to 4 available");

        assertThat(browser.press("Set to a count").type("counted", "9").confirm())
                .contains("by +5");
        assertThat(browser.press("Retire").confirm()).contains("wrote off 9 units");
        assertThat(browser.text()).contains("not on sale");
    }

    @Test
    void anOrderIsFoundAndRefunded() {
        shop.restock("hat", 10);
        shop.deduct(Order.of(MARKUP, "ann", "hat", 5));

        Browser browser = fixture.open(InventoryPages.SHARED.page("shop"))
                .type("id", MARKUP)
                .follow("Find order")
                .screenshots("order");
        assertThat(browser.press("Refund some").type("quantity", "2").confirm())
                .isEqualTo("Returned 2 of hat to stock");
        assertThat(browser.rows()).singleElement().asString().startsWith("hat 5 2");
        assertThat(browser.follow("hat")
                        .press("Clear a buyer's cap")
                        .type("buyer", "ann")
                        .confirm())
                .contains("Cleared 3 units");
        assertThat(browser.open(InventoryPages.order("shop", MARKUP))
                        .press("Refund all")
                        .confirm())
                .contains("Returned all");
        assertThat(shop.stock("hat").orElseThrow().available()).isEqualTo(10);
    }

    @Test
    void everyChangeOfStockIsSafeToSendTwice() {
        shop.restock("hat", 20);
        shop.deduct(Order.of("sold", "ann", "hat", 5));
        shop.reserve(Order.of("reserved", "bo", "hat", 2), ofHours(1));
        List<Link> actions = List.of(
                Link.to("order-refund-part")
                        .with("id", "sold")
                        .with("quantity", 1)
                        .with("reference", "r"),
                Link.to("order-refund").with("id", "sold"),
                Link.to("order-cancel").with("id", "reserved"),
                Link.to("item-count").with("counted", 12).with("reference", "c"));
        for (Link action : actions) {
            Link onHats = action.with("name", "shop").with("item", "hat");
            assertThat(fixture.act(onHats).body()).doesNotContain("done before", "Refused");
            long available = shop.restock("hat", 1);
            assertThat(fixture.act(onHats).body()).contains("done before");
            assertThat(shop.stock("hat").orElseThrow().available()).isEqualTo(available);
        }
    }
}
