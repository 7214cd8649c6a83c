/** A Baton backend that needs no server. */
@SuppressWarnings("requires-automatic") // luajava has only automatic module names
module dev.baton.embedded {
    requires transitive dev.baton.spi;
    requires com.google.common;
    requires dev.baton.core;
    requires dev.baton.lua;
    requires party.iroiro.luajava;
    requires party.iroiro.luajava.lua51;

    exports dev.baton.embedded;

    provides dev.baton.spi.BackendProvider with
            dev.baton.embedded.EmbeddedBackendProvider;
}
