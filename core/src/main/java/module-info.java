/** Baton's API, implemented once over the SPI. */
module dev.baton.core {
    requires transitive dev.baton.spi;
    requires com.google.common;
    requires dev.baton.lua;
    requires java.management;
    requires org.slf4j;

    exports dev.baton.core;

    uses dev.baton.spi.BackendProvider;

    provides dev.baton.internal.BuilderFactory with
            dev.baton.core.client.Discovery;
}
