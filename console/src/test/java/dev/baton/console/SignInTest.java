package dev.baton.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.console.html.Link;
import dev.baton.console.http.Parameters;
import dev.baton.console.web.Router;
import dev.baton.console.web.SignIn;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SignInTest {
    private static final String PASSWORD = "long enough to pass";

    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone().withPages(new SamplePages("orders")::addTo);

    private final MovableTicker clock = new MovableTicker();
    private final Router router = fixture.console().router.behind(new SignIn(PASSWORD, 7379, clock));

    private Visitor from(String address) {
        Visitor visitor = new Visitor(router::handle);
        visitor.address = address;
        visitor.get(SamplePages.LIST);
        return visitor;
    }

    private static int signIn(Visitor visitor, String password) {
        Parameters form = Parameters.NONE.with("user", List.of("ada")).with("password", List.of(password));
        return visitor.post(SamplePages.LIST, form).status();
    }

    @Test
    void nothingIsShownOrChangedBeforeSigningIn() {
        Visitor visitor = from("192.0.2.1");
        visitor.user = "someone whom a header names";
        visitor.cookies.put("baton-session-7379", "made-up");
        Reply page = visitor.get(SamplePages.LIST.with("user", "ada").with("password", PASSWORD));
        assertThat(page.status()).isEqualTo(401);
        assertThat(page.body()).doesNotContain("orders");
        assertThat(visitor.act(SamplePages.add("orders").with("amount", 1)).status())
                .isEqualTo(401);
        assertThat(fixture.baton().counter("orders").get()).isZero();
    }

    @Test
    void aSessionEndsOnSigningOutAndAfterTwelveHours() {
        Visitor visitor = from("192.0.2.1");
        assertThat(signIn(visitor, PASSWORD)).isEqualTo(303);
        assertThat(visitor.get(SamplePages.LIST).status()).isEqualTo(200);
        Map<String, String> cookies = Map.copyOf(visitor.cookies);
        visitor.post(Link.to("sign-out"), Parameters.NONE);
        visitor.cookies.putAll(cookies);
        assertThat(visitor.get(SamplePages.LIST).status()).isEqualTo(401);

        signIn(visitor, PASSWORD);
        clock.advance(Duration.ofHours(12).minusSeconds(1));
        assertThat(visitor.get(SamplePages.LIST).status()).isEqualTo(200);
        clock.advance(Duration.ofSeconds(1));
        assertThat(visitor.get(SamplePages.LIST).status()).isEqualTo(401);
    }

    @Test
    void afterFiveWrongPasswordsAnAddressGetsOneTryInTenSeconds() {
        Visitor guesser = from("192.0.2.1");
        assertThat(IntStream.range(0, 6).map(guess -> signIn(guesser, "guess " + guess)))
                .containsExactly(401, 401, 401, 401, 401, 429);
        assertThat(signIn(guesser, PASSWORD)).isEqualTo(429);
        assertThat(signIn(from("192.0.2.2"), PASSWORD)).isEqualTo(303);

        clock.advance(Duration.ofSeconds(10));
        assertThat(signIn(guesser, "one more")).isEqualTo(401);
        assertThat(signIn(guesser, "and another")).isEqualTo(429);
    }

    @Test
    void manyAddressesShareALimitThatSparesThoseWhoAreSignedIn() {
        Visitor operator = from("192.0.2.200");
        signIn(operator, PASSWORD);
        assertThat(IntStream.range(0, 40).map(host -> signIn(from("192.0.2." + host), "guess")))
                .filteredOn(status -> status == 401)
                .hasSize(30);
        assertThat(operator.get(SamplePages.LIST).status()).isEqualTo(200);
    }

    @Test
    void rightPasswordsUseUpNoLimit() {
        assertThat(IntStream.range(0, 40).map(colleague -> signIn(from("192.0.2.1"), PASSWORD)))
                .containsOnly(303);
    }
}
