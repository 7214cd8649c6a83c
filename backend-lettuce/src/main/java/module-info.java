/** Baton on Lettuce, which has a module name but no descriptor. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.baton.lettuce {
    requires transitive dev.baton.spi;
    requires transitive lettuce.core;
    requires dev.baton.routing;
    requires dev.baton.core;
    requires io.netty.common;
    requires io.netty.handler;
    requires io.netty.transport;
    requires io.netty.resolver;

    exports dev.baton.lettuce;

    provides dev.baton.spi.BackendProvider with
            dev.baton.lettuce.LettuceBackendProvider;
}
