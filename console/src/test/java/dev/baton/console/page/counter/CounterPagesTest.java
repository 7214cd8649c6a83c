package dev.baton.console.page.counter;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.console.Browser;
import dev.baton.console.ConsoleFixture;
import dev.baton.spi.Endpoint.Topology;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CounterPagesTest {
    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.on(Topology.CLUSTER);

    @Test
    void listsSearchesAndFollowsACounter() {
        assertThat(fixture.html(CounterPages.LIST)).contains("No counters");
        fixture.baton().counter(MARKUP).add(Long.MIN_VALUE + 1);
        for (int page = 10; page < 62; page++) {
            fixture.baton().counter("views:page-" + page).add(1000L * page);
        }

        Browser browser = fixture.open(CounterPages.LIST).assertFitsPhone().screenshots("counters");
        assertThat(browser.text()).contains("53 counters");
        assertThat(browser.rows()).hasSize(50).startsWith(MARKUP + " -9,223,372,036,854,775,807");
        assertThat(browser.follow("Next page").rows()).hasSize(3).endsWith("views:page-61 61,000");
        assertThat(browser.type("q", "<IMG").follow("Search").rows()).hasSize(1);

        browser.follow(MARKUP).assertFitsPhone();
        assertThat(browser.text("h1")).isEqualTo(MARKUP);
        fixture.baton().counter(MARKUP).set(1200);
        browser.eventually(() -> assertThat(browser.tile("Value")).isEqualTo("1,200"));
        browser.screenshots("counter");
    }
}
