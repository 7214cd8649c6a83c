package com.example.vertx;

import dev.baton.spi.Endpoint;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.DelegatingSslContext;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.SslContextFactory;
import io.vertx.redis.client.ProtocolVersion;
import io.vertx.redis.client.RedisOptions;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/** Translates an endpoint for Vert.x. */
final class Options {
    private Options() {}

    /** Call it for each connection, since credentials may rotate. */
    static RedisOptions of(Endpoint endpoint) {
        InetSocketAddress address = endpoint.addresses().get(0);
        String host = address.getHostString();
        String uri = (endpoint.sslContext().isPresent() ? "rediss://" : "redis://")
                + (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort()
                + (endpoint.database() == 0 ? "" : "/" + endpoint.database());
        RedisOptions options = new RedisOptions()
                .setConnectionString(uri)
                .setPreferredProtocolVersion(ProtocolVersion.RESP2)
                .setMaxWaitingHandlers(65_536);
        endpoint.credentials()
                .ifPresent(login -> options.setUser(login.user().orElse(null)).setPassword(login.password()));
        endpoint.sslContext()
                .ifPresent(context -> options.getNetClientOptions()
                        .setSsl(true)
                        .setHostnameVerificationAlgorithm("HTTPS")
                        .setSslEngineOptions(new GivenContext(context)));
        return options;
    }

    /** Vert.x has no setting for a ready-made {@link SSLContext}. */
    private static final class GivenContext extends JdkSSLEngineOptions {
        private final SSLContext context;

        GivenContext(SSLContext context) {
            this.context = context;
        }

        @Override
        public JdkSSLEngineOptions copy() {
            return this;
        }

        @Override
        public SslContextFactory sslContextFactory() {
            SslContext given = new JdkSslContext(
                    context,
                    true,
                    null,
                    IdentityCipherSuiteFilter.INSTANCE,
                    ApplicationProtocolConfig.DISABLED,
                    ClientAuth.NONE,
                    null,
                    false);
            // Vert.x leaves the check of the host name to whoever makes the context.
            return () -> new DelegatingSslContext(given) {
                @Override
                protected void initEngine(SSLEngine engine) {
                    SSLParameters parameters = engine.getSSLParameters();
                    parameters.setEndpointIdentificationAlgorithm("HTTPS");
                    engine.setSSLParameters(parameters);
                }
            };
        }
    }
}
