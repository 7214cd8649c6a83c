package dev.baton.console;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.console.html.Link;
import dev.baton.console.http.Parameters;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.Order;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What must hold on every page of every family. It finds the pages by following links, so a new one is checked too. */
class EveryPageTest {
    private static final String SECRET = "card-4111";
    private static final Pattern LINK = Pattern.compile("<a [^>]*href=\"\\./([a-z-]*)\\??([^\"]*)\"");

    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    /** Stores an object of each family, with one name for them and another for what is in them. */
    private void store(String name, String item) {
        Baton baton = fixture.baton();
        WorkQueue<String> queue = baton.queue(name, PayloadCodec.utf8());
        Message<String> message = Message.of(SECRET + MARKUP).withHeader(item, SECRET);
        queue.offer(message.withId("dead " + item));
        queue.poll().orElseThrow().deadLetter(new IllegalStateException(item));
        queue.offer(message.withId("retrying " + item));
        queue.poll().orElseThrow().retryAfter(ofHours(1), item);
        queue.offer(message.withId("in flight " + item).withResultKeptFor(ofHours(1)));
        queue.poll().orElseThrow().reportProgress(40, item);
        queue.offer(message.withId(item).withGroup(item));
        queue.offer(message.withDelay(ofHours(1)));
        queue.repeat(item, Schedule.fixedRate(ofHours(24)), message);
        queue.pause();

        baton.lock(name).acquire();
        baton.semaphore(name, 3).acquire();
        baton.group(name).join(item, Map.of(item, item));
        RateLimiter limiter = baton.limiter(name, Limit.slidingWindow(1, ofHours(1)));
        limiter.tryAcquire(item);
        baton.counter(name).add(7);

        Inventory inventory = baton.inventory(name);
        inventory.journal().enable(1000);
        inventory.restock(item, 2);
        inventory.reserve(Order.of(item, item, item, 2), ofHours(1));
        Ledger ledger = baton.ledger(name);
        ledger.journal().enable(1000);
        ledger.open(item);
        ledger.deposit(item, item, 500);
        ledger.hold("hold " + item, item, 100, ofHours(1));
    }

    /** Returns the HTML of every page that links lead to from the overview and the search. */
    private Map<String, String> crawl() {
        Visitor visitor = new Visitor(fixture.console()::handle);
        Map<String, String> pages = new LinkedHashMap<>();
        Queue<Link> unvisited = new ArrayDeque<>(List.of(Link.to(""), Link.to("search")));
        while (!unvisited.isEmpty()) {
            Link link = unvisited.remove();
            if (!pages.containsKey(link.href())) {
                Reply reply = visitor.get(link);
                assertThat(reply.status()).as(link.href()).isEqualTo(200);
                pages.put(link.href(), reply.body());
                assertThat(pages).as("the pages that links lead to").hasSizeLessThan(1000);
                LINK.matcher(reply.body())
                        .results()
                        .map(found -> new Link(
                                found.group(1), Parameters.parse(found.group(2).replace("&amp;", "&"))))
                        .forEach(unvisited::add);
            }
        }
        return pages;
    }

    private static List<String> having(String text, Map<String, String> pages) {
        return pages.keySet().stream()
                .filter(href -> pages.get(href).contains(text))
                .toList();
    }

    @Test
    void everyLinkLeadsToAPageOnWhichMarkupIsTextAndTheModesHold() {
        store(MARKUP, MARKUP);

        Map<String, String> open = crawl();
        assertThat(open).hasSizeGreaterThan(30);
        assertThat(having("<img src=x", open)).isEmpty();
        assertThat(having(" style=", open)).isEmpty();
        assertThat(having(SECRET, open)).isNotEmpty();
        assertThat(having("formaction", open)).isNotEmpty();

        fixture.configure(console -> console.readOnly(true).hidePayloads(true));
        Map<String, String> restricted = crawl();
        assertThat(having(SECRET, restricted)).isEmpty();
        assertThat(having("formaction", restricted)).isEmpty();
    }

    @Test
    void withNothingStoredEachSectionSaysSo() {
        Map<String, String> pages = crawl();
        assertThat(pages.get("./")).contains("Nothing is stored").doesNotContain("Nothing needs attention");
        assertThat(having("class=\"empty\"", pages))
                .containsAll(pages.keySet().stream()
                        .filter(href -> !List.of("./", "./doctor").contains(href))
                        .toList());
    }

    @Test
    void theOverviewLeadsFromWhatNeedsAttentionToItsObject() {
        store("mail", "acme");
        store(MARKUP, MARKUP);

        Browser browser = fixture.open(Link.to(""));
        browser.eventually(() -> assertThat(browser.text()).contains("Passed").doesNotContain("Still looking"));
        assertThat(browser.assertFitsPhone().screenshots("overview-busy").rows())
                .anyMatch(row -> row.startsWith("Notice mail queue Paused"));
        assertThat(browser.follow(MARKUP).text("h1")).isEqualTo(MARKUP);
    }
}
