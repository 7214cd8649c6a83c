/** Baton's API, implemented once over the SPI. */
@SuppressWarnings("module") // The command line and the console are compiled later.
module dev.baton.core {
    requires transitive dev.baton.spi;
    requires com.google.common;
    requires dev.baton.lua;
    requires java.management;
    requires org.slf4j;

    exports dev.baton.core;
    exports dev.baton.core.async to
            dev.baton.console;
    exports dev.baton.core.client to
            dev.baton.cli,
            dev.baton.console;
    exports dev.baton.core.common to
            dev.baton.console;
    exports dev.baton.core.primary to
            dev.baton.console;
    exports dev.baton.core.queue to
            dev.baton.console;
    exports dev.baton.core.store to
            dev.baton.cli,
            dev.baton.console;

    uses dev.baton.spi.BackendProvider;

    provides dev.baton.internal.BuilderFactory with
            dev.baton.core.client.Discovery;
}
