package dev.baton.cdi.internal;

/** Which optional libraries the application has. A class that uses one is loaded only after asking here. */
public final class Libraries {
    public static final boolean JACKSON = has("com.fasterxml.jackson.databind.ObjectMapper");
    public static final boolean QUARKUS_SECURITY = has("io.quarkus.security.identity.CurrentIdentityAssociation");
    public static final boolean VERTX = has("io.vertx.core.Context");

    private Libraries() {}

    public static boolean has(String className) {
        try {
            Class.forName(className, false, Libraries.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException | LinkageError missing) {
            return false;
        }
    }
}
