package dev.baton.cdi.internal;

import java.util.Optional;

/** Which optional libraries the application has. A class that uses one is loaded only after asking here. */
public final class Libraries {
    public static final boolean JACKSON = has("com.fasterxml.jackson.databind.ObjectMapper");
    public static final boolean QUARKUS_SECURITY = has("io.quarkus.security.identity.CurrentIdentityAssociation");
    public static final boolean QUARKUS = has("io.quarkus.arc.Arc");
    public static final boolean QUARKUS_JTA = has("io.quarkus.narayana.jta.QuarkusTransaction");
    public static final boolean QUARKUS_REST =
            has("io.quarkus.resteasy.reactive.server.runtime.ResteasyReactiveRecorder");
    public static final boolean REST = has("jakarta.ws.rs.core.Feature");
    public static final boolean SERVLETS = has("jakarta.servlet.http.HttpServletRequest");
    public static final boolean HEALTH = has("org.eclipse.microprofile.health.HealthCheck");
    public static final boolean MICROMETER = has("io.micrometer.core.instrument.MeterRegistry");
    public static final boolean VERTX = has("io.vertx.core.Context");

    private Libraries() {}

    public static boolean has(String className) {
        return find(className).isPresent();
    }

    public static Optional<Class<?>> find(String className) {
        try {
            return Optional.of(Class.forName(className, false, Libraries.class.getClassLoader()));
        } catch (ClassNotFoundException | LinkageError missing) {
            return Optional.empty();
        }
    }
}
