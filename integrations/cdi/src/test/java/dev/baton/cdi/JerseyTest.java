package dev.baton.cdi;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.baton.cdi.cases.RestCases;
import dev.baton.tck.server.Deployment;
import jakarta.ws.rs.ext.RuntimeDelegate;
import java.net.URI;
import java.nio.file.Path;
import java.util.Set;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.internal.RuntimeDelegateImpl;
import org.glassfish.jersey.servlet.ServletContainer;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Jersey on Tomcat, with Weld. The application lists its own classes, and none of Baton's. */
class JerseyTest extends RestCases {
    private static final Tomcat TOMCAT = new Tomcat();

    private static Deployment redis;
    private static WeldContainer container;

    @BeforeAll
    static void start() throws Exception {
        redis = Deployment.start(STANDALONE);
        String[] rules = Resources.readLines(RestCases.class.getResource("rest.properties"), UTF_8).stream()
                .filter(line -> !line.isBlank())
                .toArray(String[]::new);
        container = new Application()
                .with("baton.uri=" + redis.uri())
                .with(rules)
                .with(BEANS)
                .start();

        // Quarkus REST's is on the class path too, since the module is compiled against it.
        RuntimeDelegate.setInstance(new RuntimeDelegateImpl());
        TOMCAT.setBaseDir(Path.of("target", "tomcat").toAbsolutePath().toString());
        TOMCAT.setPort(0);
        TOMCAT.getConnector().setProperty("address", "127.0.0.1");
        Context context = TOMCAT.addContext("", null);
        Tomcat.addServlet(context, "rest", new ServletContainer(new ResourceConfig(Set.copyOf(COMPONENTS))))
                .setAsyncSupported(true);
        context.addServletMappingDecoded("/*", "rest");
        TOMCAT.start();
    }

    @AfterAll
    static void stop() throws LifecycleException {
        try {
            TOMCAT.stop();
            TOMCAT.destroy();
            container.close();
        } finally {
            redis.close();
        }
    }

    @Override
    protected URI server() {
        return URI.create("http://127.0.0.1:" + TOMCAT.getConnector().getLocalPort());
    }
}
