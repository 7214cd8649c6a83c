package dev.baton.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import dev.baton.ConfigurationException;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.web.Hosts;
import java.io.IOException;
import java.net.Socket;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleServerTest {
    private static final String PASSWORD = "long enough to pass";

    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    private final ConsoleServer.Builder builder =
            ConsoleServer.builder(fixture.console()).port(0);

    /** An HTTP client would not let the test choose the Host header. */
    private static String send(ConsoleServer server, String method, String host) throws IOException {
        return send(server, method + " /search HTTP/1.1\r\nHost: " + host);
    }

    private static String send(ConsoleServer server, String head) throws IOException {
        try (Socket socket = new Socket(server.uri().getHost(), server.uri().getPort())) {
            String request = head + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void byDefaultItListensOnLoopbackAndAnswersOnlyUnderLocalNames() throws IOException {
        try (ConsoleServer server = builder.start()) {
            assertThat(InetAddresses.forUriString(server.uri().getHost()).isLoopbackAddress())
                    .isTrue();
            assertThat(send(server, "GET", "localhost:9000"))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("</html>");
            assertThat(send(server, "HEAD", "localhost"))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("\r\n\r\n");
            assertThat(send(server, "GET", "other.example"))
                    .startsWith("HTTP/1.1 403")
                    .contains("--allow-host");
        }
    }

    @ParameterizedTest
    @CsvSource({"HTTP/1.0, Accept: */*", "HTTP/1.1, x-forwarded-for: 192.0.2.1", "HTTP/1.1, Via: 1.1 edge"})
    void whatHasPassedAProxyNeedsAPassword(String protocol, String header) throws IOException {
        String head = "GET /search " + protocol + "\r\nHost: 127.0.0.1\r\n" + header;
        try (ConsoleServer open = builder.start();
                ConsoleServer closed = builder.password(PASSWORD).start()) {
            assertThat(send(open, head)).startsWith("HTTP/1.1 403").contains("needs a password");
            assertThat(send(closed, head)).startsWith("HTTP/1.1 401");
        }
    }

    @Test
    void anAllowedNameLeadsToThePassword() throws IOException {
        try (ConsoleServer server =
                builder.allowHost("Ops.Example").password(PASSWORD).start()) {
            assertThat(send(server, "GET", "ops.example")).startsWith("HTTP/1.1 401");
            assertThat(send(server, "GET", "other.example")).startsWith("HTTP/1.1 403");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "LOCALHOST, true, true",
        "127.0.0.1:1, true, true",
        "[::1]:7379, true, true",
        "ops.example:443, true, true",
        "192.0.2.1:7379, false, true",
        "localhost.other.example, false, false",
        "127.0.0.1.other.example, false, false",
        "'localhost, other.example', false, false",
        "localhost:port, false, false",
        "'', false, false"
    })
    void aHostIsOwnIfNoOtherSiteCanHaveIt(String host, boolean onLoopback, boolean onNetwork) {
        ConsoleRequest request =
                ConsoleRequest.builder("GET", "/").header("host", host).build();
        assertThat(new Hosts(Set.of("ops.example"), true).refusalOf(request).isEmpty())
                .isEqualTo(onLoopback);
        assertThat(new Hosts(Set.of("ops.example"), false).refusalOf(request).isEmpty())
                .isEqualTo(onNetwork);
    }

    @Test
    void whatOtherMachinesCouldReachDoesNotStartWithoutAPassword() {
        assertThatThrownBy(() ->
                        builder.address(InetAddresses.forString("0.0.0.0")).start())
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("needs a password");
        assertThatThrownBy(() -> ConsoleServer.builder(fixture.console())
                        .port(0)
                        .allowHost("ops.example")
                        .start())
                .hasMessageContaining("needs a password");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.password("short"))
                .withMessageContaining("12");
        assertThatIllegalArgumentException().isThrownBy(() -> builder.allowHost("*"));
    }

    @Test
    void aTakenPortIsNamed() {
        int port = fixture.server().uri().getPort();
        assertThatThrownBy(() -> builder.port(port).start())
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(":" + port);
    }
}
