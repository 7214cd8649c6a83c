package dev.baton.console;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.tck.server.Eventually;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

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

    @Test
    void aRefreshKeepsFocusTicksAndTypedTextWhileRowsMove() {
        baton.counter("orders").add(5);
        Browser browser = fixture.open(SamplePages.LIST).type("q", "half typed").tick("orders");

        baton.counter(MARKUP).add(9);
        // Nothing prompts this refresh: the page makes it by itself.
        Eventually.expect("the page has refreshed", () -> browser.tile("Total").equals("14"));

        assertThat(browser.rows().get(0)).startsWith(MARKUP);
        assertThat(browser.texts("tr:has(:checked) .name")).containsExactly("orders");
        assertThat(browser.texts("tr:has(:focus) .name")).containsExactly("orders");
        assertThat(browser.text(".selection-count")).isEqualTo("1 selected");
        assertThat(browser.script("return document.querySelector('main [name=q]').value"))
                .isEqualTo("half typed");
    }

    @Test
    void aPageDoesNotRefreshWhileItIsFrozenOrItsTextIsSelected() {
        Browser browser = fixture.open(SamplePages.LIST);
        String countsRequests = """
            let requests = 0;
            const original = window.fetch;
            window.fetch = (...given) => { requests++; return original(...given); };
            document.dispatchEvent(new Event('visibilitychange'));
            window.fetch = original;
            return requests;""";
        assertThat(browser.script(countsRequests)).isEqualTo(1L);

        browser.script("getSelection().selectAllChildren(document.querySelector('h1'))");
        assertThat(browser.script(countsRequests)).isEqualTo(0L);
        browser.script("getSelection().removeAllRanges()");

        browser.driver().findElement(By.id("live")).click();
        assertThat(browser.script(countsRequests)).isEqualTo(0L);
    }

    @Test
    void theKeyboardAloneMakesAChangeAndASearch() {
        baton.counter("orders").add(5);
        Browser browser = fixture.open(SamplePages.LIST);

        browser.keys(Keys.TAB);
        assertThat(browser.text(":focus")).isEqualTo("Skip to the content");
        browser.keys(Keys.ENTER, "j", "j", "k", Keys.TAB, Keys.TAB, Keys.ENTER);
        browser.eventually(() -> assertThat(browser.question()).contains("Add to orders?"));
        browser.keys(Keys.ESCAPE);
        assertThat(browser.question()).isEmpty();
        assertThat(browser.text(":focus")).isEqualTo("Add");

        browser.keys(Keys.ENTER);
        browser.eventually(() -> assertThat(browser.question()).isNotEmpty());
        browser.keys(Keys.END, "0", Keys.ENTER);
        browser.eventually(() -> assertThat(browser.text("#toast")).isEqualTo("Added 10 to orders"));

        browser.navigate(() -> browser.keys("/", "ORD", Keys.ENTER));
        assertThat(browser.rows()).containsExactly("orders Counter");
    }

    @Test
    void aQuestionStartsOnCancelAndOffersThatOnlyUntilTheChangeIsSent() {
        Browser browser = fixture.open(SamplePages.LIST).tickAll().press("Reset");
        assertThat(browser.text(":focus")).isEqualTo("Cancel");
        assertThat(browser.question()).doesNotContain("under way");

        // No reply can arrive while this script runs.
        Object whileSent = browser.script(
                "document.querySelector('dialog .primary').click(); return document.querySelector('dialog').innerText");

        assertThat(whileSent).asString().contains("The change is under way").doesNotContain("Cancel");
        browser.eventually(() -> assertThat(browser.text("#toast")).isEqualTo("Reset 3 counters"));
    }

    @Test
    void aFilterKeepsThePagesOtherParametersWhateverIsInThem() {
        Browser browser = fixture.open(SamplePages.page(TWO_LINES));
        assertThat(browser.type("contains", "4111").follow("Find").text("h1")).isEqualTo("two\\u000alines");
        browser.open(SamplePages.page(MARKUP));
        assertThat(browser.type("contains", "4111").follow("Find").text("h1")).isEqualTo(MARKUP);
    }

    @Test
    void theChosenThemeIsKept() {
        Browser browser = fixture.open(SamplePages.LIST);
        String background = "return getComputedStyle(document.body).backgroundColor";
        Object first = browser.script(background);

        browser.driver().findElement(By.id("theme")).click();
        assertThat(browser.reload().script(background)).isNotEqualTo(first);
        browser.driver().findElement(By.id("theme")).click();
        assertThat(browser.script(background)).isEqualTo(first);
    }

    @Test
    void aChangeAsksFirstWithoutTheScriptToo() {
        Browser browser = fixture.open(SamplePages.page(TWO_LINES));
        browser.driver().executeCdpCommand("Emulation.setScriptExecutionDisabled", Map.of("value", true));
        try {
            browser.reload().follow("Add");
            assertThat(browser.text("#question")).isEqualTo("Add to two\\u000alines?");
            assertThat(baton.counter(TWO_LINES).get()).isZero();
            assertThat(browser.follow("Add").text()).contains("Added 1");
            assertThat(baton.counter(TWO_LINES).get()).isOne();
        } finally {
            browser.driver().executeCdpCommand("Emulation.setScriptExecutionDisabled", Map.of("value", false));
        }
    }
}
