package dev.baton.console.page.overview;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.console.Browser;
import dev.baton.console.ConsoleFixture;
import dev.baton.console.html.Link;
import dev.baton.queue.PayloadCodec;
import dev.baton.spi.Endpoint.Topology;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OverviewPagesTest {
    @Test
    void theOverviewShowsTheConnectionAndLeadsToTheDoctorsFindings() {
        try (ConsoleFixture fixture = ConsoleFixture.standalone()) {
            Browser browser = fixture.open(OverviewPages.OVERVIEW);
            browser.eventually(() -> assertThat(browser.text()).contains("Passed"));
            assertThat(browser.assertFitsPhone().screenshots("overview").text())
                    .contains("Key prefix " + fixture.prefix(), "Warning replicas");

            browser.follow("All findings").assertFitsPhone().screenshots("doctor");
            assertThat(browser.rows())
                    .contains("Eviction Passed noeviction")
                    .anyMatch(row -> row.startsWith("Replicas Warning 0 connected"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STANDALONE", "CLUSTER"})
    void theSearchFindsEveryKindAPageAtATime(Topology topology) {
        try (ConsoleFixture fixture = ConsoleFixture.on(topology)) {
            Baton baton = fixture.baton();
            IntStream.range(100, 160)
                    .forEach(number -> baton.counter("shop-" + number).add(1));
            baton.queue("shop" + MARKUP, PayloadCodec.utf8()).send("hello");
            baton.counter("other").add(1);

            Browser browser = fixture.open(Link.to("search").with("q", "SHOP"));
            browser.eventually(() -> assertThat(browser.text()).contains("61 objects"));
            assertThat(browser.rows()).hasSize(50).startsWith("shop-100 Counter");
            assertThat(browser.follow("Next page")
                            .assertFitsPhone()
                            .screenshots("search")
                            .rows())
                    .hasSize(11)
                    .endsWith("shop-159 Counter", "shop" + MARKUP + " Queue");

            browser.type("kind", "queue").follow("Search");
            browser.eventually(() -> assertThat(browser.rows()).containsExactly("shop" + MARKUP + " Queue"));
            browser.type("q", MARKUP + "?").follow("Search");
            browser.eventually(() -> assertThat(browser.text()).contains("No object has such a name"));
        }
    }
}
