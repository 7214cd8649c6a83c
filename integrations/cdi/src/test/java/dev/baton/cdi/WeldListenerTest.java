package dev.baton.cdi;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.baton.cdi.cases.ListenerCases;
import dev.baton.tck.server.Deployment;
import jakarta.enterprise.inject.Produces;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class WeldListenerTest extends ListenerCases {
    private static Deployment redis;
    private static WeldContainer container;

    static class Json {
        @Produces
        ObjectMapper mapper() {
            return new ObjectMapper();
        }
    }

    @BeforeAll
    static void start() {
        redis = Deployment.start(STANDALONE);
        container = new Application()
                .with("baton.uri=" + redis.uri())
                .with(BEANS)
                .with(Json.class)
                .start();
    }

    @AfterAll
    static void stop() {
        try {
            container.close();
        } finally {
            redis.close();
        }
    }
}
