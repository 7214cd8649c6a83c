/** Baton on Jedis. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"
}) // Jedis has a module name, but no descriptor.
module dev.baton.jedis {
    requires transitive dev.baton.spi;
    requires transitive redis.clients.jedis;
    requires dev.baton.core;
    requires dev.baton.routing;
    requires org.apache.commons.pool2;

    exports dev.baton.jedis;

    provides dev.baton.spi.BackendProvider with
            dev.baton.jedis.JedisBackendProvider;
}
