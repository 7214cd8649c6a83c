package dev.baton.tck.server;

import dev.baton.Credentials;
import dev.baton.spi.Endpoint;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** The TCK's own client, so that what it observes does not depend on the driver under test. Not thread-safe. */
public final class Connection implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 20_000;

    private final Socket socket;
    private final InputStream in;

    /** Connects to a data node with the endpoint's TLS context, credentials and database. */
    public static Connection to(InetSocketAddress node, Endpoint endpoint) {
        return new Connection(node, endpoint.sslContext(), endpoint.credentials(), endpoint.database());
    }

    Connection(InetSocketAddress node, Optional<SSLContext> tls, Optional<Credentials> credentials, int database) {
        try {
            socket = tls.isPresent() ? tls.get().getSocketFactory().createSocket() : new Socket();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            if (socket instanceof SSLSocket secure) {
                SSLParameters parameters = secure.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                secure.setSSLParameters(parameters);
            }
            socket.connect(new InetSocketAddress(node.getHostString(), node.getPort()), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.setTcpNoDelay(true);
            in = new BufferedInputStream(socket.getInputStream());
            credentials.ifPresent(who -> command("AUTH", who.user().orElse("default"), who.password()));
            if (database != 0) {
                command("SELECT", String.valueOf(database));
            }
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(
                    "Cannot connect to " + node.getHostString() + ":" + node.getPort() + ": " + e.getMessage(), e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Sends an encoded command, and returns its reply, which may be an error. */
    public Frame send(byte[] command) {
        try {
            socket.getOutputStream().write(command);
            return new Frame(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Runs a command, and returns the {@linkplain Frame#value value} of its reply.
     *
     * @throws IllegalStateException with the server's text, if that is an error
     */
    public @Nullable Object command(String... words) {
        Frame reply = send(Frame.command(words));
        if (reply.isError()) {
            throw new IllegalStateException(reply.text());
        }
        return reply.value();
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
