package dev.baton.jedis;

import dev.baton.spi.Endpoint;
import java.io.IOException;
import java.net.Socket;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** A server that is reached with an endpoint's settings. The handshake is at most AUTH and SELECT. */
record EndpointServer(Endpoint endpoint, HostAndPort address, boolean isSentinel) implements Server {
    static Server dataNode(Endpoint endpoint, HostAndPort address) {
        return new EndpointServer(endpoint, address, false);
    }

    static Server sentinel(Endpoint endpoint, HostAndPort address) {
        return new EndpointServer(endpoint, address, true);
    }

    @Override
    public Connection connect(Line line) {
        DefaultJedisClientConfig.Builder settings = DefaultJedisClientConfig.builder()
                .serverDefaultProtocol()
                .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
                .timeoutMillis(line.limit(endpoint.timeout().toMillis()))
                .database(isSentinel ? 0 : endpoint.database());
        (isSentinel ? endpoint.sentinelCredentials() : endpoint.credentials())
                .ifPresent(login -> settings.user(login.user().orElse(null)).password(login.password()));
        JedisClientConfig config = settings.build();

        Socket plain = new DefaultJedisSocketFactory(address, config).createSocket();
        line.own(plain); // Closing a TLS socket can block, so TLS is layered here and not by Jedis.
        Socket socket = endpoint.sslContext().map(tls -> secure(plain, tls)).orElse(plain);
        return new Connection(() -> socket, config);
    }

    private Socket secure(Socket plain, SSLContext tls) {
        try {
            SSLSocket socket =
                    (SSLSocket) tls.getSocketFactory().createSocket(plain, address.getHost(), address.getPort(), true);
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            socket.startHandshake();
            return socket;
        } catch (IOException e) {
            throw new JedisConnectionException(e);
        }
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
