package dev.baton.console;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What every page has from the frame, the components and the script. */
class BrowserTest {
    private static final String TWO_LINES = "two\nlines";

    @AutoClose
    private final ConsoleFixture fixture =
            ConsoleFixture.standalone().withPages(new SamplePages("orders", MARKUP, TWO_LINES)::addTo);

    private final Baton baton = fixture.baton();

    @Test
    void aChangeAsksFirstAndStoredTextStaysText() {
        baton.counter("orders").add(1200);
        Browser browser = fixture.open(SamplePages.LIST).assertFitsPhone().screenshots("samples");
        assertThat(browser.rows()).containsExactly("orders 1,200 Add", MARKUP + " 0 Add", "two\\u000alines 0 Add");

        browser.pressInRow(MARKUP, "Add").screenshots("question");
        assertThat(browser.question()).contains("Add to " + MARKUP + "?");
        assertThat(browser.type("amount", "many").confirm()).contains("amount must be a whole number");
        assertThat(baton.counter(MARKUP).get()).isZero();
        assertThat(browser.type("amount", "7").confirm()).isEqualTo("Added 7 to " + MARKUP);
        assertThat(browser.tile("Total")).isEqualTo("1,207");

        browser.follow(MARKUP).assertFitsPhone().screenshots("sample");
        assertThat(browser.text("h1")).isEqualTo(MARKUP);
        assertThat(browser.text("pre")).isEqualTo(SamplePages.PAYLOAD);
    }

    @Test
    void aChangeToManyRowsTakesJustTheTickedOnes() {
        baton.counter("orders").add(3);
        baton.counter(MARKUP).add(2);
        baton.counter(TWO_LINES).add(1);
        Browser browser = fixture.open(SamplePages.LIST);

        assertThat(browser.tickAll().press("Reset").question()).contains("Reset 3 counters?");
        browser.cancel().tick("orders");
        assertThat(browser.press("Reset").confirm()).isEqualTo("Reset 2 counters");

        assertThat(browser.tile("Total")).isEqualTo("3");
        assertThat(baton.counter("orders").get()).isEqualTo(3);
        assertThat(browser.text(".selection-count")).isEqualTo("Select all");
    }
}
