/** What the Lettuce and Redisson backends share. It is not for applications. */
@SuppressWarnings("module") // The backends are compiled after this module.
module dev.baton.routing {
    requires transitive dev.baton.spi;
    requires transitive io.netty.transport;
    requires io.netty.buffer;
    requires io.netty.codec;
    requires io.netty.common;
    requires io.netty.handler;

    exports dev.baton.routing to
            dev.baton.lettuce,
            dev.baton.redisson;
}
