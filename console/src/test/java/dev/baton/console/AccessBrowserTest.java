package dev.baton.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The console's guards, with the headers and cookies that a real browser sends. */
class AccessBrowserTest {
    private static final String PASSWORD = "correct horse <&> staple";

    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone().withPages(new SamplePages("orders")::addTo);

    /** Another port of the same host gets the console's cookies sent along, so here the token alone would not be enough. */
    @Test
    void aFormOnAnotherSiteIsRefusedEvenWithAValidTokenButItsLinkIsFollowed() throws IOException {
        Browser browser = fixture.open(SamplePages.LIST);
        Object token = browser.script("return document.querySelector('[name=baton-token]').value");
        byte[] page = """
            <!DOCTYPE html><a href="%1$ssamples">Link</a>
            <form method="post" action="%1$ssample-add">
              <input name="baton-token" value="%2$s"><input name="confirmed" value="name=orders">
              <input name="amount" value="1"><button>Post</button>
            </form>""".formatted(fixture.server().uri(), token).getBytes(UTF_8);
        HttpServer otherSite = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        otherSite.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, page.length);
                exchange.getResponseBody().write(page);
            }
        });
        otherSite.start();
        try {
            for (String host : new String[] {"127.0.0.1", "localhost"}) {
                String address = "http://" + host + ":" + otherSite.getAddress().getPort() + "/";
                browser.driver().get(address);
                assertThat(browser.follow("Post").text("body")).startsWith("The request came from another site.");
                browser.driver().get(address);
                assertThat(browser.follow("Link").text("h1")).isEqualTo("Samples");
            }
        } finally {
            otherSite.stop(0);
        }
        assertThat(fixture.baton().counter("orders").get()).isZero();
    }

    @Test
    void aSharedLinkLeadsThroughSigningInToItsPage() {
        Browser browser = fixture.open(SamplePages.LIST);
        try (ConsoleServer guarded = ConsoleServer.builder(fixture.console())
                .port(0)
                .password(PASSWORD)
                .start()) {
            browser.driver()
                    .get(guarded.uri()
                            .resolve(SamplePages.page("orders").href())
                            .toString());
            assertThat(browser.assertFitsPhone().text("body")).doesNotContain("orders", "Samples");

            signIn(browser, "user", "ada", Keys.TAB, "a wrong password");
            assertThat(browser.screenshots("sign-in").text(".form-error")).isEqualTo("That password is wrong.");
            signIn(browser, "password", PASSWORD);
            assertThat(browser.text("h1")).isEqualTo("orders");
            assertThat(browser.press("Add").confirm()).isEqualTo("Added 1 to orders");

            assertThat(browser.follow("Sign out").text("body")).contains("This console has a password");
        }
    }

    private static void signIn(Browser browser, String firstField, CharSequence... keys) {
        browser.driver().findElement(By.name(firstField)).sendKeys(keys);
        browser.follow("Sign in");
    }
}
