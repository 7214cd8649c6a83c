package dev.baton.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.console.html.Link;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.Parameters;
import dev.baton.console.web.Routes;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** What a console refuses, wherever it is mounted. */
class SafetyTest {
    private static final Link ADD_ONE = SamplePages.add("orders").with("amount", 1);

    private final SamplePages pages = new SamplePages("orders");

    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone().withPages(pages::addTo);

    private final Visitor visitor = new Visitor(request -> fixture.console().handle(request));

    private long orders() {
        return fixture.baton().counter("orders").get();
    }

    @Test
    void neitherAGetNorAnUnconfirmedPostChangesAnything() {
        assertThat(visitor.get(ADD_ONE.with("confirmed", "name=orders")).status())
                .isEqualTo(404);
        assertThat(visitor.post(ADD_ONE, Parameters.NONE).body()).contains("Add to orders?");
        assertThat(visitor.send("PUT", ADD_ONE, "").status()).isEqualTo(405);
        assertThat(orders()).isZero();
    }

    @Test
    void aChangeNeedsTheTokenOfTheBrowserThatSendsIt() {
        Visitor other = new Visitor(fixture.console()::handle);
        other.get(SamplePages.LIST);
        visitor.get(SamplePages.LIST);
        String own = visitor.token;

        for (String wrong : List.of(other.token, "x", own.substring(0, 32), own + "0")) {
            visitor.token = wrong;
            assertThat(visitor.act(ADD_ONE).status()).isEqualTo(403);
        }
        assertThat(visitor.send("POST", ADD_ONE, "confirmed=name%3Dorders&amount=1")
                        .status())
                .isEqualTo(403);
        other.cookies.clear();
        assertThat(other.act(ADD_ONE).status()).isEqualTo(403);
        assertThat(orders()).isZero();

        visitor.token = own;
        assertThat(visitor.act(ADD_ONE).status()).isEqualTo(200);
        assertThat(orders()).isOne();
    }

    @Test
    void aFormFromOneInstanceIsTakenByAnother() {
        visitor.get(SamplePages.LIST);
        Console first = fixture.console();
        assertThat(fixture.configure(console -> console).console()).isNotSameAs(first);
        assertThat(visitor.act(ADD_ONE).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        200 | Sec-Fetch-Site: same-origin; Origin: https://ops.example; Host: 10.0.0.7:8080
        200 | Origin: http://ops.example:7379; Host: ops.example:7379
        200 | Origin: https://ops.example; Host: ops.example; X-Forwarded-Proto: https
        200 | Origin: http://ops.example; Host: app:8080; X-Forwarded-Host: ops.example, inner
        403 | Sec-Fetch-Site: cross-site; Origin: http://localhost:7379; Sec-Fetch-Dest: document
        403 | Sec-Fetch-Site: same-site
        403 | Origin: http://other.example
        403 | Origin: http://localhost:7380
        403 | Origin: http://localhost:7379.other.example
        403 | Origin: null
        403 | Origin: http://ops.example; Host: ops.example; X-Forwarded-Proto: https
        """)
    void aChangeMustComeFromTheConsolesOwnOrigin(int status, String headers) {
        visitor.get(SamplePages.LIST);
        Stream.of(headers.split("; "))
                .map(header -> header.split(": ", 2))
                .forEach(header -> visitor.headers.put(header[0], header[1]));
        assertThat(visitor.act(ADD_ONE).status()).isEqualTo(status);
        assertThat(orders()).isEqualTo(status == 200 ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"document, 200", "iframe, 403", "image, 403", "empty, 403"})
    void anotherSiteMayLinkToAPageButNotLoadIt(String destination, int status) {
        visitor.headers.put("Sec-Fetch-Site", "cross-site");
        visitor.headers.put("Sec-Fetch-Dest", destination);
        assertThat(visitor.get(SamplePages.LIST).status()).isEqualTo(status);
    }

    @Test
    void aReadOnlyConsoleOffersNoChangeAndRefusesOne() {
        assertThat(visitor.get(SamplePages.LIST).body()).contains("formaction", "checkbox");
        fixture.configure(console -> console.readOnly(true));

        assertThat(visitor.get(SamplePages.LIST).body()).contains("Read-only").doesNotContain("formaction", "checkbox");
        Reply refusal = visitor.act(ADD_ONE);
        assertThat(refusal.status()).isEqualTo(403);
        assertThat(refusal.body()).contains("read-only");
        assertThat(orders()).isZero();
    }

    @Test
    void hiddenPayloadsAreNeitherSentNorSearched() {
        Link page = SamplePages.page("orders");
        assertThat(visitor.get(page.with("contains", "41")).body()).contains("4111 1111");
        fixture.configure(console -> console.hidePayloads(true));

        assertThat(visitor.get(page).body()).contains("Payloads hidden").doesNotContain("4111 1111");
        for (String guess : List.of("4111", "5111")) {
            Reply refusal = visitor.get(page.with("contains", guess));
            assertThat(refusal.status()).isEqualTo(400);
            assertThat(refusal.body()).contains("hides payloads");
        }
    }

    @Test
    void eachChangeIsOneLineOfTheLogWithWhoMadeIt() throws ReflectiveOperationException {
        visitor.user = "ada\nINFO root from ::1";
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream original = System.err;
        int usualLevel = setLevelOfChangeLog(Level.INFO.toInt());
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            visitor.act(SamplePages.add("a\r\nb: c").with("amount", 2));
            visitor.act(SamplePages.add("orders").with("amount", "x\ny"));
        } finally {
            System.setErr(original);
            setLevelOfChangeLog(usualLevel);
        }
        String who = "dev.baton.console.changes - ada%0AINFO+root+from+%3A%3A1 from 127.0.0.1: ";
        assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("sample-add")))
                .satisfiesExactly(
                        made -> assertThat(made)
                                .endsWith("INFO " + who
                                        + "sample-add name=a%0D%0Ab%3A+c&amount=2: Added 2 to a\\u000d\\u000ab: c"),
                        refused -> assertThat(refused)
                                .contains("WARN " + who + "sample-add name=orders&amount=x%0Ay: Refused")
                                .endsWith("\"x\\u000ay\""));
    }

    /** Returns the level before. The tests' logger has no method for this, and a fixed level would log every test's changes. */
    private static int setLevelOfChangeLog(int level) throws ReflectiveOperationException {
        Logger logger = LoggerFactory.getLogger("dev.baton.console.changes");
        Field field = logger.getClass().getDeclaredField("currentLogLevel");
        field.setAccessible(true);
        int before = field.getInt(logger);
        field.setInt(logger, level);
        return before;
    }

    @ParameterizedTest
    @ValueSource(strings = {"samples", "nowhere", "a/b", "console.js"})
    void everyResponseHasTheProtectiveHeaders(String path) {
        assertThat(visitor.get(Link.to(path)).headers())
                .containsEntry("X-Content-Type-Options", "nosniff")
                .extractingByKey("Content-Security-Policy")
                .asString()
                .contains("default-src 'none'", "frame-ancestors 'none'", "form-action 'self'")
                .doesNotContain("unsafe");
    }

    @Test
    void aPageIsNotStoredAndItsCookieStaysOnHttps() {
        visitor.headers.put("X-Forwarded-Proto", "https");
        assertThat(visitor.get(SamplePages.LIST).headers())
                .containsEntry("Cache-Control", "no-store")
                .extractingByKey("Set-Cookie")
                .asString()
                .endsWith("; HttpOnly; SameSite=Lax; Secure");
    }

    @Test
    void badInputGetsAClearRefusal() {
        assertThat(visitor.send("POST", ADD_ONE, "x".repeat(ConsoleRequest.MAX_BODY_BYTES + 1))
                        .status())
                .isEqualTo(413);
        assertThat(visitor.get(SamplePages.page("x".repeat(40_000))).status()).isEqualTo(413);
        assertThat(visitor.send("POST", ADD_ONE, "a=1&".repeat(1001)).body()).contains("more than 1000 parameters");
        assertThat(visitor.send("POST", ADD_ONE, "a=%zz").status()).isEqualTo(400);
        assertThat(visitor.get(Link.to("sample")).body()).contains("The parameter name is missing");
        assertThat(visitor.get(SamplePages.page("")).status()).isEqualTo(400);
        assertThat(visitor.post(Link.to("sample-reset").with("selection", "name"), Parameters.NONE)
                        .body())
                .contains("No row is selected");
    }

    @Test
    void aMountedConsoleHasOnlyRelativeLinksAndCarriesTheApplicationsToken() {
        Console console = fixture.configure(settings -> settings.basePath("/admin/baton/"))
                .console();
        Reply redirect = Reply.of(
                console.handle(ConsoleRequest.builder("GET", "/admin/baton").build()));
        assertThat(redirect.headers()).containsEntry("Location", "./baton/");
        assertThat(console.handle(ConsoleRequest.builder("GET", "/admin/batons").build())
                        .status())
                .isEqualTo(404);

        Reply page = Reply.of(console.handle(ConsoleRequest.builder("GET", "/admin/baton/samples")
                .applicationField("_csrf", "a\"b")
                .build()));
        assertThat(page.body())
                .contains("name=\"_csrf\" value=\"a&quot;b\"", "href=\"./sample?name=orders\"")
                .doesNotContainPattern("(href|src|action)=\"[^.#]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Console.builder(fixture.baton()).basePath("baton/**"));
    }

    @Test
    void manyTabsShareOneReadUntilItIsOldOrSomethingChanges() {
        MovableTicker clock = new MovableTicker();
        Routes routes = new Routes();
        pages.addTo(routes);
        Console console = Console.builder(fixture.baton()).build(routes, clock);

        Stream.generate(() -> new Visitor(console::handle))
                .limit(20)
                .parallel()
                .forEach(tab -> tab.get(SamplePages.LIST));
        assertThat(pages.reads).hasValue(1);

        Visitor tab = new Visitor(console::handle);
        clock.advance(Duration.ofSeconds(2));
        tab.get(SamplePages.LIST);
        assertThat(pages.reads).hasValue(2);

        tab.act(SamplePages.add("orders").with("amount", 1234));
        assertThat(tab.get(SamplePages.LIST).body()).contains("1,234");
    }
}
