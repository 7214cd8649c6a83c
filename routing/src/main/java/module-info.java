/** What the driver backends share. It is not for applications. */
@SuppressWarnings("module") // The backends are compiled after this module.
module dev.baton.routing {
    requires transitive dev.baton.spi;
    requires static io.netty.buffer;
    requires static io.netty.codec;
    requires static io.netty.common;
    requires static io.netty.handler;
    requires static io.netty.transport;

    exports dev.baton.routing to
            dev.baton.jedis,
            dev.baton.lettuce,
            dev.baton.redisson;
}
