package dev.baton.console;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.console.html.Link;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import org.junit.jupiter.api.Test;

/** What someone sees who has a page open when the server, or the console itself, goes away. */
class OutageBrowserTest {
    private final SamplePages pages = new SamplePages("orders");

    @Test
    void anOpenPageKeepsItsLastFiguresThroughAnOutageAndComesBack() {
        try (Deployment servers = Deployment.start(STANDALONE);
                ConsoleFixture fixture = ConsoleFixture.on(servers).withPages(pages::addTo)) {
            Server server = servers.dataNodes().get(0);
            fixture.baton().counter("orders").add(41);
            Browser browser = fixture.open(SamplePages.LIST);

            server.kill();
            browser.eventually(() -> assertThat(browser.text("#connection")).isEqualTo("Down"));
            browser.eventually(() ->
                    assertThat(browser.text("#outage")).contains("The server is unavailable", "This page is from"));
            assertThat(browser.tile("Total")).isEqualTo("41");
            browser.assertFitsPhone().screenshots("outage");
            assertThat(browser.press("Add").confirm()).startsWith("The change did not finish");

            assertThat(browser.open(Link.to("")).screenshots("overview-down").text())
                    .contains("The server is unavailable", "Critical")
                    .doesNotContain("Nothing needs attention");
            assertThat(browser.open(SamplePages.LIST).text("h1")).isEqualTo("The server is unavailable");

            server.start();
            browser.eventually(() -> assertThat(browser.text("h1")).isEqualTo("Samples"));
            assertThat(browser.text("#outage")).isEmpty();
        }
    }

    @Test
    void anOpenPageSaysWhenTheConsoleIsGoneAndGoesOnWithItsSuccessor() {
        try (ConsoleFixture fixture = ConsoleFixture.standalone().withPages(pages::addTo)) {
            Browser browser = fixture.open(SamplePages.LIST).press("Add");
            int port = fixture.server().uri().getPort();

            fixture.server().close();
            assertThat(browser.confirm()).contains("may or may not have happened");
            browser.eventually(() -> assertThat(browser.text("#outage")).startsWith("The console does not answer."));
            assertThat(browser.text("#connection")).isEqualTo("Unknown");

            try (ConsoleServer successor =
                    ConsoleServer.builder(fixture.console()).port(port).start()) {
                assertThat(successor.uri().getPort()).isEqualTo(port);
                browser.eventually(() -> assertThat(browser.text("#outage")).isEmpty());
                assertThat(browser.text("#connection")).isNotEqualTo("Unknown");
                assertThat(browser.confirm()).isEqualTo("Added 1 to orders");
            }
        }
    }
}
