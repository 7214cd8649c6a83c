package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.console.Console;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.reactive.HandlerMapping;

/** When the console is mounted, and what becomes of it in an application with no security. */
class ConsoleSettingsTest {
    private static final ReactiveWebApplicationContextRunner WEB = new ReactiveWebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(BatonAutoConfiguration.class))
            .withPropertyValues("baton.uri=embedded:");

    @Test
    void itIsOffUnlessAskedFor() {
        WEB.run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(HandlerMapping.class));
        WEB.withPropertyValues("baton.console.enabled=false", "baton.console.read-only=true")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(HandlerMapping.class));
    }

    @Test
    void itsSettingsWithoutTheSwitchFailTheStart() {
        WEB.withPropertyValues("baton.console.read-only=true")
                .run(context ->
                        assertThat(context).getFailure().hasMessageContaining("baton.console.enabled is not set"));
    }

    @Test
    void soDoesAskingForItWithoutItsLibrary() {
        WEB.withPropertyValues("baton.console.enabled=true")
                .withClassLoader(new FilteredClassLoader(Console.class))
                .run(context -> assertThat(context).getFailure().hasMessageContaining("dev.baton:baton-console"));
    }

    @Test
    void orWithoutAWebServer() {
        Contexts.EMBEDDED
                .withPropertyValues("baton.console.enabled=true")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("no web server"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "", "baton", "/baton/**", "/{name}", "/../baton"})
    void orAtAPathThatIsNone(String path) {
        WEB.withPropertyValues("baton.console.enabled=true", "baton.console.path=" + path)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("baton.console.path"));
    }

    @Test
    void withNoSecurityItServesNobody() throws Exception {
        HttpResponse<String> page = overviewWithNoSecurity("baton.console.allow-anonymous=false");

        assertThat(page.statusCode()).isEqualTo(403);
        assertThat(page.body()).contains("signed in");
    }

    @Test
    void unlessTheApplicationSaysSo() throws Exception {
        HttpResponse<String> page =
                overviewWithNoSecurity("baton.console.allow-anonymous=true", "baton.console.read-only=true");

        assertThat(page.statusCode()).isEqualTo(200);
        assertThat(page.body()).contains("Overview").containsIgnoringCase("read-only");
    }

    /** The application has a web server and Spring MVC, and nothing else that Boot would add. */
    private static HttpResponse<String> overviewWithNoSecurity(String... settings) throws Exception {
        try (ConfigurableApplicationContext context = Contexts.application(
                        Contexts.bootClass(
                                "autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration",
                                "tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration"),
                        Contexts.bootClass(
                                "autoconfigure.web.servlet.DispatcherServletAutoConfiguration",
                                "webmvc.autoconfigure.DispatcherServletAutoConfiguration"))
                .web(WebApplicationType.SERVLET)
                .properties("server.address=127.0.0.1", "server.port=0", "baton.console.enabled=true")
                .properties(settings)
                .run()) {
            URI overview = URI.create(
                    "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/baton/");
            return HttpClient.newHttpClient()
                    .send(HttpRequest.newBuilder(overview).build(), BodyHandlers.ofString());
        }
    }
}
