package dev.baton.jedis;

import dev.baton.routing.Connection;
import dev.baton.routing.Driver;
import dev.baton.spi.Endpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import redis.clients.jedis.util.IOUtils;

/** Jedis connections on sockets of Baton's own, which can be closed at any time without blocking. */
final class JedisDriver implements Driver {
    private final Endpoint endpoint;
    private final Set<Socket> connecting = ConcurrentHashMap.newKeySet();

    JedisDriver(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public Connection connect(String host, int port, boolean forSubscribing) {
        int timeout = (int) Math.min(endpoint.timeout().toMillis(), Integer.MAX_VALUE);
        Socket plain = new Socket();
        connecting.add(plain);
        try {
            plain.setTcpNoDelay(true);
            plain.setSoTimeout(timeout);
            plain.connect(new InetSocketAddress(host, port), timeout);
            Optional<SSLContext> tls = endpoint.sslContext();
            Socket socket = tls.isPresent() ? secure(plain, tls.get(), host, port) : plain;
            var jedis = new redis.clients.jedis.Connection(() -> socket);
            jedis.connect();
            return new JedisConnection(jedis, plain);
        } catch (IOException e) {
            IOUtils.closeQuietly(plain);
            throw new UncheckedIOException(e);
        } finally {
            connecting.remove(plain);
        }
    }

    private static Socket secure(Socket plain, SSLContext tls, String host, int port) throws IOException {
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, host, port, true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    @Override
    public void close() {
        connecting.forEach(IOUtils::closeQuietly);
    }
}
