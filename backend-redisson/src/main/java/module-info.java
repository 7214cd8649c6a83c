/** Baton on Redisson, which has a module name but no descriptor. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.baton.redisson {
    requires transitive dev.baton.spi;
    requires transitive redisson;
    requires dev.baton.routing;
    requires io.netty.codec;
    requires dev.baton.core;
    requires io.netty.common;
    requires io.netty.handler;
    requires io.netty.transport;
    requires io.netty.resolver;

    exports dev.baton.redisson;

    provides dev.baton.spi.BackendProvider with
            dev.baton.redisson.RedissonBackendProvider;
}
