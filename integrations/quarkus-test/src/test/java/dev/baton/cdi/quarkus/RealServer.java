package dev.baton.cdi.quarkus;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;

import dev.baton.tck.server.Deployment;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.util.Map;

/** The server of the one application that all tests here share. A test with a profile or resource would boot another. */
@QuarkusTestResource(RealServer.class)
public class RealServer implements QuarkusTestResourceLifecycleManager {
    private Deployment redis;

    @Override
    public Map<String, String> start() {
        redis = Deployment.start(STANDALONE);
        return Map.of("baton.uri", redis.uri());
    }

    @Override
    public void stop() {
        if (redis != null) {
            redis.close();
        }
    }
}
