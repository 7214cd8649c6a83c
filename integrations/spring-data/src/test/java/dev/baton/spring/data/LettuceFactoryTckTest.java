package dev.baton.spring.data;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;

import com.google.common.util.concurrent.Service;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import dev.baton.tck.BackendTck;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.SslOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import java.security.SecureRandom;
import java.time.Duration;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory;

class LettuceFactoryTckTest extends BackendTck {
    @Override
    protected BackendProvider provider() {
        return new Provider();
    }

    /** Lettuce takes no SSLContext, but it takes a security provider, and this one hands out a ready context. */
    @SuppressWarnings("serial")
    private static final class Handing extends java.security.Provider {
        Handing(SSLContext context) {
            super("handing", "1", "");
            putService(new Service(this, "SSLContext", "TLS", "", null, null) {
                @Override
                public Object newInstance(Object parameter) {
                    return new SSLContextSpi() {
                        @Override
                        protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {}

                        @Override
                        protected SSLSocketFactory engineGetSocketFactory() {
                            return context.getSocketFactory();
                        }

                        @Override
                        protected SSLServerSocketFactory engineGetServerSocketFactory() {
                            return context.getServerSocketFactory();
                        }

                        @Override
                        protected SSLEngine engineCreateSSLEngine() {
                            return context.createSSLEngine();
                        }

                        @Override
                        protected SSLEngine engineCreateSSLEngine(String host, int port) {
                            return context.createSSLEngine(host, port);
                        }

                        @Override
                        protected SSLSessionContext engineGetServerSessionContext() {
                            return context.getServerSessionContext();
                        }

                        @Override
                        protected SSLSessionContext engineGetClientSessionContext() {
                            return context.getClientSessionContext();
                        }
                    };
                }
            });
        }
    }

    @SuppressWarnings("deprecation") // Spring's way to rotate credentials
    public static final class Provider extends FactoryProvider {
        @Override
        public String name() {
            return "spring-lettuce";
        }

        @Override
        RedisConnectionFactory create(RedisConfiguration servers, Endpoint endpoint) {
            var client = LettuceClientConfiguration.builder()
                    .commandTimeout(endpoint.timeout())
                    .shutdownQuietPeriod(Duration.ZERO);
            ClientOptions.Builder options =
                    endpoint.topology() == CLUSTER ? ClusterClientOptions.builder() : ClientOptions.builder();
            endpoint.sslContext().ifPresent(context -> {
                client.useSsl();
                options.sslOptions(SslOptions.builder()
                        .jdkSslProvider()
                        .sslContext(builder -> builder.sslContextProvider(new Handing(context)))
                        .build());
            });
            if (endpoint.credentials().isPresent()) {
                client.redisCredentialsProviderFactory(new RedisCredentialsProviderFactory() {
                    @Override
                    public RedisCredentialsProvider createCredentialsProvider(RedisConfiguration unused) {
                        return RedisCredentialsProvider.from(() -> endpoint.credentials()
                                .map(login -> RedisCredentials.just(login.user().orElse(null), login.password()))
                                .orElseThrow());
                    }
                });
            }
            return new LettuceConnectionFactory(
                    servers, client.clientOptions(options.build()).build());
        }
    }
}
