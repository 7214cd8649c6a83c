package dev.baton.spring.data;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.SENTINEL;

import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import dev.baton.tck.BackendTck;
import dev.baton.tck.server.Server;
import javax.net.ssl.SSLParameters;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import redis.clients.jedis.DefaultRedisCredentials;

class JedisFactoryTckTest extends BackendTck {
    @Override
    protected BackendProvider provider() {
        return new Provider();
    }

    public static final class Provider extends FactoryProvider {
        @Override
        public String name() {
            return "spring-jedis";
        }

        @Override
        RedisConnectionFactory create(RedisConfiguration servers, Endpoint endpoint) {
            var client = JedisClientConfiguration.builder()
                    .connectTimeout(endpoint.timeout())
                    .readTimeout(endpoint.timeout());
            client.usePooling();
            endpoint.sslContext().ifPresent(context -> {
                SSLParameters parameters = new SSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                client.useSsl().sslSocketFactory(context.getSocketFactory()).sslParameters(parameters);
            });
            if (endpoint.credentials().isPresent()) {
                client.customizeClientConfig(config -> {
                    // Spring calls this for the sentinels' settings too.
                    if (!Server.SENTINEL_PASSWORD.equals(config.build().getPassword())) {
                        config.credentialsProvider(() -> endpoint.credentials()
                                .map(login ->
                                        new DefaultRedisCredentials(login.user().orElse(null), login.password()))
                                .orElseThrow());
                    }
                });
            }
            return switch (endpoint.topology()) {
                case CLUSTER -> new JedisConnectionFactory((RedisClusterConfiguration) servers, client.build());
                case SENTINEL -> new JedisConnectionFactory((RedisSentinelConfiguration) servers, client.build());
                default -> new JedisConnectionFactory((RedisStandaloneConfiguration) servers, client.build());
            };
        }
    }
}
