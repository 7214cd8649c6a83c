package dev.baton.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ticker;
import dev.baton.Baton;
import dev.baton.console.html.Link;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.operator.Operator;
import dev.baton.console.page.Sections;
import dev.baton.console.web.Routes;
import dev.baton.spi.Endpoint.Topology;
import dev.baton.tck.server.Deployment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * One test's console, on a real server and under a key prefix of its own. The servers and the browser are shared by all the
 * tests of a JVM, and start when they are first needed. Hold it in a field with {@code @AutoClose}.
 */
public final class ConsoleFixture implements AutoCloseable {
    /** Text that makes elements, or breaks an attribute, an address or a key, wherever it is not escaped. */
    public static final String MARKUP = "<img src=x onerror=alert(1)>\"'</td><script>alert(2)</script>&amp;%41+#?{é}/*";

    private static final Map<Topology, Deployment> SHARED = new EnumMap<>(Topology.class);

    static {
        // As the command does. The JDK's server sends headers and body apart, and the body would wait 40 ms for an ACK.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final Deployment servers;
    private final String prefix = "t" + UUID.randomUUID().toString().substring(0, 8);
    private final List<Baton> clients = new ArrayList<>();
    private final Routes routes = Sections.routes();
    private final Baton baton;
    private UnaryOperator<Console.Builder> settings = UnaryOperator.identity();
    private Baton consoleClient;
    private Console console;
    private ConsoleServer server;
    private Browser browser;

    private ConsoleFixture(Deployment servers) {
        this.servers = servers;
        baton = connect();
    }

    public static ConsoleFixture standalone() {
        return on(Topology.STANDALONE);
    }

    public static ConsoleFixture on(Topology topology) {
        return new ConsoleFixture(shared(topology));
    }

    /** For a test that harms its server, and so starts and closes its own. */
    public static ConsoleFixture on(Deployment ownServers) {
        return new ConsoleFixture(ownServers);
    }

    private static synchronized Deployment shared(Topology topology) {
        return SHARED.computeIfAbsent(topology, wanted -> {
            Deployment started = Deployment.start(wanted);
            Runtime.getRuntime().addShutdownHook(new Thread(started::close));
            return started;
        });
    }

    /** Returns the application's client. The console has another, so it knows only what is on the server. */
    public Baton baton() {
        return baton;
    }

    /** Connects one more client, which is closed with the fixture. */
    public Baton connect() {
        Baton client = Baton.builder()
                .uri(servers.uri())
                .backend("jedis")
                .keyPrefix(prefix)
                .connect();
        clients.add(client);
        return client;
    }

    public Deployment servers() {
        return servers;
    }

    public String prefix() {
        return prefix;
    }

    /** Returns an operator on the console's client. */
    public Operator operator() {
        return new Operator(consoleClient());
    }

    /** Gives the console other settings from now on, as in {@code configure(console -> console.readOnly(true))}. */
    public ConsoleFixture configure(UnaryOperator<Console.Builder> newSettings) {
        stopConsole();
        settings = newSettings;
        return this;
    }

    /** Adds pages of the test's own. */
    public ConsoleFixture withPages(Consumer<Routes> pages) {
        pages.accept(routes);
        return this;
    }

    public Console console() {
        if (console == null) {
            console = settings.apply(Console.builder(consoleClient())).build(routes, Ticker.systemTicker());
        }
        return console;
    }

    public ConsoleServer server() {
        if (server == null) {
            server = ConsoleServer.builder(console()).port(0).start();
        }
        return server;
    }

    /** Opens a page in the browser, or skips the test if there is none. */
    public Browser open(Link link) {
        if (browser == null) {
            browser = new Browser(server().uri(), console().site::forgetReads);
        }
        return browser.open(link);
    }

    /** Returns a page's HTML, read anew, with no browser. */
    public String html(Link link) {
        console().site.forgetReads();
        ConsoleRequest request = ConsoleRequest.builder("GET", "/" + link.path())
                .query(link.parameters().encode())
                .build();
        return new String(console().handle(request).body(), UTF_8);
    }

    /** Asks for an action and confirms it, with no browser. Its fields' values are among the link's parameters. */
    public Reply act(Link action) {
        return new Visitor(console()::handle).act(action);
    }

    private Baton consoleClient() {
        if (consoleClient == null) {
            consoleClient = connect();
        }
        return consoleClient;
    }

    private void stopConsole() {
        try {
            if (browser != null) {
                browser.leave();
            }
        } finally {
            if (server != null) {
                server.close();
            }
            browser = null;
            server = null;
            console = null;
        }
    }

    @Override
    public void close() {
        try {
            stopConsole();
        } finally {
            clients.forEach(Baton::close);
        }
    }
}
