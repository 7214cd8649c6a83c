package dev.baton.console.page.limit;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static dev.baton.tck.server.Eventually.expect;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.console.Browser;
import dev.baton.console.ConsoleFixture;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.spi.Endpoint.Topology;
import dev.baton.tck.server.Endpoints;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LimitPagesTest {
    private static final Limit HOURLY = Limit.parse("50 per 1h sliding");

    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    @Test
    void saysWhyASubjectIsRefusedAndResetsIt() {
        RateLimiter limiter =
                fixture.baton().limiter(MARKUP, HOURLY.withName(MARKUP), Limit.parse("9000 per 1d fixed shared"));
        limiter.tryAcquire(MARKUP, 50);
        awaitDefinitions(fixture, MARKUP, 1);

        Browser browser = fixture.open(LimitPages.LIMITERS).assertFitsPhone();
        assertThat(browser.rows()).singleElement().asString().contains(MARKUP, "50 of 9000 per 1d fixed shared");
        browser.follow(MARKUP).assertFitsPhone();
        assertThat(browser.rows()).last().asString().startsWith(MARKUP + " Refused 50 of 50 per 1h sliding in ");

        browser.type("subject", MARKUP).follow("Look up").assertFitsPhone();
        assertThat(browser.text("h1")).isEqualTo(MARKUP);
        assertThat(browser.text(".notice")).contains("Refused: 50 per 1h sliding is used up", "It can go on in 59 min");
        assertThat(browser.rows().get(0)).startsWith("50 per 1h sliding " + MARKUP + " 50 0 Used up");

        assertThat(browser.press("Reset").confirm()).isEqualTo("Reset " + MARKUP);
        assertThat(browser.text(".notice")).contains("Not refused now");
        assertThat(limiter.peek(MARKUP).remaining()).isEqualTo(50);
    }

    @Test
    void blocksASubjectAndLiftsTheBlock() {
        RateLimiter limiter = fixture.baton().limiter("api", HOURLY);
        limiter.tryAcquire(MARKUP, 7);
        limiter.tryAcquire("other");
        awaitDefinitions(fixture, "api", 1);

        Browser browser = fixture.open(LimitPages.subject("api", MARKUP)).press("Block");
        assertThat(browser.type("for", "soon").confirm()).contains("soon");
        assertThat(browser.type("for", "10m").confirm()).isEqualTo("Blocked " + MARKUP + " for 10 min");
        assertThat(browser.text(".notice")).contains("Blocked for another 9 min");
        assertThat(limiter.tryAcquire(MARKUP).isBlocked()).isTrue();

        browser.follow("api").follow("Blocked");
        assertThat(browser.rows()).last().asString().startsWith(MARKUP + " Blocked");
        assertThat(browser.pressInRow(MARKUP, "Lift block").confirm()).isEqualTo("Lifted the block on " + MARKUP);
        assertThat(browser.text()).contains("No subject is blocked");
        assertThat(limiter.tryAcquire(MARKUP).remaining()).isEqualTo(42);
    }

    @Test
    void usageWithNoPublishedLimitCanBeComparedOnlyWithOneThatMatches() {
        fixture.baton().limiter("api", HOURLY).tryAcquire("ann", 50);
        awaitDefinitions(fixture, "api", 1);
        Endpoints.command(fixture.servers().endpoint(), "DEL", fixture.prefix() + ":v1:limit:{api:}:#definitions");

        Browser browser = fixture.open(LimitPages.subject("api", "ann")).screenshots("limit-unknown");
        assertThat(browser.rows()).singleElement().asString().startsWith("sliding 1h 50 in ");
        browser.type("limits", "50 per 1h sliding").follow("Compare");
        assertThat(browser.text(".notice")).contains("Refused: 50 per 1h sliding is used up");
        browser.type("limits", "50 per 1h").follow("Compare");
        assertThat(browser.text()).contains("does not match what is stored");
        assertThat(browser.rows()).singleElement().asString().startsWith("sliding 1h 50 in ");
    }

    @Test
    void showsEveryPlanOfOneName() {
        Limit perSecond = Limit.parse("100/s burst 500");
        RateLimiter free = fixture.baton().limiter("api", perSecond, HOURLY.withName("free plan"));
        RateLimiter paid = fixture.baton()
                .limiter("api", perSecond, Limit.parse("5000 per 1h sliding").withName("paid plan"));
        RateLimiter model = fixture.baton()
                .limiter("model", Limit.parse("30000/h counting tokens"), Limit.parse("100000 per 1d fixed shared"));
        free.tryAcquire("customer:1042", 50);
        free.tryAcquire("customer:2077", 12);
        paid.tryAcquire("customer:17", 43);
        paid.blockFor("ip:203.0.113.9", ofHours(3));
        List.of("acme", "globex", "initech").forEach(tenant -> model.tryAcquire(tenant, 28_000));
        awaitDefinitions(fixture, "api", 2);
        awaitDefinitions(fixture, "model", 1);

        Browser browser = fixture.open(LimitPages.LIMITERS).screenshots("limiters");
        assertThat(browser.rows().get(0)).contains("and 1 other set");
        browser.follow("api").screenshots("limiter").follow("customer:1042").screenshots("limit-subject");
        assertThat(browser.text(".notice")).contains("Refused if 50 per 1h sliding is its limit");
        assertThat(browser.rows())
                .anyMatch(row -> row.startsWith("50 per 1h sliding free plan 50 0"))
                .anyMatch(row -> row.startsWith("5000 per 1h sliding paid plan 50 4,950"));
    }

    @Test
    void pagesAndSearchesSubjectsOnACluster() {
        try (ConsoleFixture cluster = ConsoleFixture.on(Topology.CLUSTER)) {
            RateLimiter limiter = cluster.baton().limiter("api", HOURLY);
            for (int number = 100; number < 160; number++) {
                limiter.tryAcquire("User " + number);
            }
            awaitDefinitions(cluster, "api", 1);

            Browser browser = cluster.open(LimitPages.LIMITERS).follow("api");
            assertThat(subjects(browser)).hasSize(50).startsWith("User 100").endsWith("User 149");
            assertThat(subjects(browser.follow("Next page"))).hasSize(10).startsWith("User 150");
            assertThat(subjects(browser.type("q", "user 13").follow("Search")))
                    .hasSize(10)
                    .startsWith("User 130");
        }
    }

    @Test
    void emptyStatesSayWhatWouldBeThere() {
        assertThat(fixture.html(LimitPages.LIMITERS)).contains("No limiters");
        assertThat(fixture.html(LimitPages.limiter("typo")))
                .contains("No limits are published", "No subject has usage");
        assertThat(fixture.html(LimitPages.subject("typo", "ann"))).contains("No usage and no limits found");
    }

    private static List<String> subjects(Browser browser) {
        return browser.texts("td a[href^='./limit-subject']");
    }

    private static void awaitDefinitions(ConsoleFixture on, String name, int count) {
        expect(
                "the limits are published",
                () -> on.operator().limits().limiter(name).definitions().size() == count);
    }
}
