package dev.baton.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.baton.Baton;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.slf4j.LoggerFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.util.HtmlUtils;

/**
 * The mounted console, on either web stack. The application has the context path {@code /shop}, and Spring Security with a
 * login form and its CSRF protection. Its rules ask for a role on {@code /ops/baton/**}, but let anyone reach {@link #FORGOTTEN}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleContract {
    static final String GUARDED = "/ops/baton/**";
    static final String FORGOTTEN = "/ops/baton/doctor";

    private static final String QUEUE = "mail & <post> ü";
    private static final Pattern HIDDEN_FIELD = Pattern.compile("<input [^>]*type=\"hidden\"[^>]*>");

    private ConfigurableApplicationContext context;
    private WorkQueue<String> mail;
    private URI root;
    private HttpClient browser;

    /** It takes every path, as the controller of a single-page application does. */
    @RestController
    static class Storefront {
        @GetMapping("/**")
        String page() {
            return "the shop";
        }
    }

    abstract SpringApplicationBuilder application();

    /** Only Ann is on call. */
    static UserDetails user(String name) {
        return User.withUsername(name)
                .password("{noop}secret")
                .roles(name.equals("ann") ? "OPERATOR" : "CUSTOMER")
                .build();
    }

    @BeforeAll
    void start() {
        context = application()
                .sources(Storefront.class)
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.forward-headers-strategy=framework",
                        "logging.level.root=error",
                        "spring.application.name=hat-shop",
                        "baton.uri=embedded:",
                        "baton.console.enabled=true",
                        "baton.console.path=/ops/baton/",
                        "baton.console.hide-payloads=true")
                .run();
        root = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/shop/");
        mail = context.getBean(Baton.class).queue(QUEUE, PayloadCodec.utf8());
        mail.offer(Message.of("a secret").withId("m1"));
    }

    @AfterAll
    void stop() {
        context.close();
    }

    @BeforeEach
    void openANewBrowser() {
        browser = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .cookieHandler(new CookieManager())
                .build();
        mail.resume();
    }

    @Test
    void anOperatorSeesThePagesBesideTheApplicationsOwn() throws Exception {
        signIn("ann");

        HttpResponse<String> moved = get("ops/baton");
        URI overview =
                moved.uri().resolve(moved.headers().firstValue("Location").orElseThrow());
        assertThat(overview).hasPath("/shop/ops/baton/");
        HttpResponse<String> page = get(overview.toString());
        assertThat(page.body()).contains("Overview", "hat-shop");
        assertThat(page.headers().allValues("Content-Security-Policy"))
                .singleElement()
                .asString()
                .contains("default-src 'none'");
        String stylesheet = attribute(page.body().substring(page.body().indexOf("<link rel=\"stylesheet\"")), "href");
        assertThat(get("ops/baton/" + stylesheet).headers().firstValue("Content-Type"))
                .get()
                .asString()
                .startsWith("text/css");
        assertThat(get("ops/batons").body()).isEqualTo("the shop");
    }

    @Test
    void theSettingsReachTheConsole() throws Exception {
        signIn("ann");

        HttpResponse<String> page = get("ops/baton/queue-message?id=m1&name=" + URLEncoder.encode(QUEUE, UTF_8));

        assertThat(page.statusCode()).isEqualTo(200);
        assertThat(page.body()).doesNotContain("a secret");
    }

    @Test
    void aChangePassesSpringSecuritysCsrfCheckAndIsLoggedWithItsUser() throws Exception {
        signIn("ann");
        Logger changes = (Logger) LoggerFactory.getLogger("dev.baton.console.changes");
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        changes.addAppender(log);
        changes.setLevel(Level.INFO);
        try {
            HttpResponse<String> question = post(pause(), hiddenFields(get("ops/baton/")));
            assertThat(mail.stats().isPaused()).isFalse();
            assertThat(post("ops/baton/queue-pause", hiddenFields(question)).statusCode())
                    .isEqualTo(200);
        } finally {
            changes.setLevel(null);
            changes.detachAppender(log);
        }

        assertThat(mail.stats().isPaused()).isTrue();
        assertThat(log.list).singleElement().satisfies(line -> {
            assertThat(line.getFormattedMessage()).startsWith("ann from 127.0.0.1: queue-pause");
            assertThat(line.getThreadName()).as("no event loop").doesNotContain("reactor-http");
        });
    }

    @Test
    void aChangeNeedsBothTokensAndMustComeFromTheConsolesOwnPage() throws Exception {
        signIn("ann");
        Map<String, String> form = hiddenFields(post(pause(), hiddenFields(get("ops/baton/"))));

        for (String token : new String[] {"_csrf", "baton-token"}) {
            Map<String, String> without = new HashMap<>(form);
            assertThat(without.remove(token)).isNotNull();
            assertThat(post(pause(), without).statusCode())
                    .as("without %s", token)
                    .isEqualTo(403);
        }
        assertThat(post(pause(), form, "Origin", "http://other.example").statusCode())
                .isEqualTo(403);
        assertThat(mail.stats().isPaused()).isFalse();

        HttpResponse<String> throughAProxy =
                post(pause(), form, "Origin", "http://shop.example", "X-Forwarded-Host", "shop.example");
        assertThat(throughAProxy.statusCode()).isEqualTo(200);
        assertThat(mail.stats().isPaused()).isTrue();
    }

    @Test
    void theApplicationsRulesKeepOthersOut() throws Exception {
        assertThat(get("ops/baton/").headers().firstValue("Location"))
                .get()
                .asString()
                .contains("/shop/login");

        signIn("bob");

        assertThat(get("ops/baton/").statusCode()).isEqualTo(403);
        assertThat(get("ops/baton").statusCode()).isEqualTo(403);
    }

    @Test
    void aPathThatTheRulesLeaveOpenIsStillClosedToAVisitor() throws Exception {
        HttpResponse<String> refused = get(FORGOTTEN.substring(1));

        assertThat(refused.statusCode()).isEqualTo(403);
        assertThat(refused.body()).contains("baton.console.allow-anonymous");
    }

    private static String pause() {
        return "ops/baton/queue-pause?name=" + URLEncoder.encode(QUEUE, UTF_8);
    }

    private void signIn(String user) throws Exception {
        Map<String, String> form = hiddenFields(get("login"));
        form.put("username", user);
        form.put("password", "secret");
        assertThat(post("login", form).headers().firstValue("Location"))
                .get()
                .asString()
                .doesNotContain("error");
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return browser.send(
                HttpRequest.newBuilder(root.resolve(path))
                        .header("Accept", "text/html,*/*")
                        .build(),
                BodyHandlers.ofString());
    }

    private HttpResponse<String> post(String path, Map<String, String> form, String... headers)
            throws IOException, InterruptedException {
        String body = form.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(joining("&"));
        HttpRequest.Builder request = HttpRequest.newBuilder(root.resolve(path))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .headers(headers.length > 0 ? headers : new String[] {"Origin", "http://" + root.getAuthority()})
                .POST(BodyPublishers.ofString(body));
        return browser.send(request.build(), BodyHandlers.ofString());
    }

    private static Map<String, String> hiddenFields(HttpResponse<String> page) {
        assertThat(page.statusCode()).as(page.body()).isEqualTo(200);
        Map<String, String> fields = new HashMap<>();
        HIDDEN_FIELD
                .matcher(page.body())
                .results()
                .forEach(input -> fields.put(attribute(input.group(), "name"), attribute(input.group(), "value")));
        return fields;
    }

    /** Returns the first attribute of a name in some HTML. */
    private static String attribute(String html, String name) {
        return Pattern.compile(" " + name + "=\"([^\"]*)\"")
                .matcher(html)
                .results()
                .map(found -> HtmlUtils.htmlUnescape(found.group(1)))
                .findFirst()
                .orElseThrow();
    }
}
