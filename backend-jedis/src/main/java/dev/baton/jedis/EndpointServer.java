package dev.baton.jedis;

import dev.baton.Credentials;
import dev.baton.spi.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;

/** A server that is reached with an endpoint's settings. The handshake is at most AUTH and SELECT. */
record EndpointServer(Endpoint endpoint, HostAndPort address, boolean isSentinel) implements Server {
    static Server dataNode(Endpoint endpoint, HostAndPort address) {
        return new EndpointServer(endpoint, address, false);
    }

    static Server sentinel(Endpoint endpoint, HostAndPort address) {
        return new EndpointServer(endpoint, address, true);
    }

    @Override
    public void connect(Wire wire) throws IOException {
        Socket socket = dial(wire);
        Optional<SSLContext> tls = endpoint.sslContext();
        wire.attach(tls.isPresent() ? secure(socket, tls.get()) : socket);

        Optional<Credentials> credentials = isSentinel ? endpoint.sentinelCredentials() : endpoint.credentials();
        if (credentials.isPresent()) {
            CommandArguments auth = new CommandArguments(Command.AUTH);
            credentials.get().user().ifPresent(auth::add);
            wire.ask(auth.add(credentials.get().password()));
        }
        if (!isSentinel && endpoint.database() != 0) {
            wire.ask(new CommandArguments(Command.SELECT).add(endpoint.database()));
        }
    }

    // Jedis's socket factory is not used, because nothing can stop it while it connects.
    private Socket dial(Wire wire) throws IOException {
        int timeout = wire.limit(endpoint.timeout().toMillis());
        InetAddress[] hosts = InetAddress.getAllByName(address.getHost());
        for (int i = 0; ; i++) {
            Socket socket = new Socket();
            wire.own(socket);
            try {
                socket.setTcpNoDelay(true);
                socket.setKeepAlive(true);
                socket.setSoLinger(true, 0); // Closing discards calls that have been given up.
                socket.setSoTimeout(timeout);
                socket.connect(new InetSocketAddress(hosts[i], address.getPort()), Math.max(1, timeout / hosts.length));
                return socket;
            } catch (IOException e) {
                socket.close();
                if (i == hosts.length - 1) {
                    throw e;
                }
            }
        }
    }

    private Socket secure(Socket plain, SSLContext context) throws IOException {
        SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket(plain, address.getHost(), address.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
