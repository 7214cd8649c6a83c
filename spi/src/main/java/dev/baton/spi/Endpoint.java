package dev.baton.spi;

import dev.baton.Credentials;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Where a server is and how to connect to it, as core has read it from the URI and the builder. Immutable. */
public final class Endpoint {
    /** How the servers are arranged. */
    public enum Topology {
        /** One server. */
        STANDALONE,
        /** A primary that sentinels point to. */
        SENTINEL,
        /** A Redis Cluster. */
        CLUSTER,
        /** A server inside this process. */
        EMBEDDED
    }

    private final Topology topology;
    private final List<InetSocketAddress> addresses;
    private final String name;
    private final int database;
    private final @Nullable Supplier<Credentials> credentials;
    private final @Nullable Credentials sentinelCredentials;
    private final @Nullable SSLContext sslContext;
    private final Duration timeout;

    private Endpoint(Builder builder) {
        topology = builder.topology;
        addresses = List.copyOf(builder.addresses);
        name = builder.name;
        database = builder.database;
        credentials = builder.credentials;
        sentinelCredentials = builder.sentinelCredentials;
        sslContext = builder.sslContext;
        timeout = builder.timeout;
    }

    /** Starts an endpoint with no address, credentials or TLS, on database 0, with a timeout of 5 seconds. */
    public static Builder builder(Topology topology) {
        return new Builder(topology);
    }

    /** Returns how the servers are arranged. */
    public Topology topology() {
        return topology;
    }

    /** Returns the server, the sentinels or the Cluster's seed nodes, unresolved. Embedded servers have none. */
    public List<InetSocketAddress> addresses() {
        return addresses;
    }

    /** Returns the name of the sentinels' primary, or of a shared embedded server. Otherwise it is empty. */
    public String name() {
        return name;
    }

    /** Returns the database's number. */
    public int database() {
        return database;
    }

    /** Returns the credentials for data nodes. They may rotate, so ask for each new connection. */
    public Optional<Credentials> credentials() {
        return Optional.ofNullable(credentials).map(Supplier::get);
    }

    /** Returns the credentials for sentinels. */
    public Optional<Credentials> sentinelCredentials() {
        return Optional.ofNullable(sentinelCredentials);
    }

    /** Returns the TLS context, if all connections use TLS. The backend verifies each server's host name. */
    public Optional<SSLContext> sslContext() {
        return Optional.ofNullable(sslContext);
    }

    /** Returns how long to wait for a connection, or for a reply. */
    public Duration timeout() {
        return timeout;
    }

    /** Names the servers, and never a password. */
    @Override
    public String toString() {
        if (topology == Topology.EMBEDDED) {
            return "embedded:" + name;
        }
        return addresses.stream()
                .map(address -> address.getHostString() + ":" + address.getPort())
                .collect(Collectors.joining(",", "", name.isEmpty() ? "" : "/" + name));
    }

    /** Collects the parts of an {@link Endpoint}. */
    public static final class Builder {
        private final Topology topology;
        private final List<InetSocketAddress> addresses = new ArrayList<>();
        private String name = "";
        private int database;
        private @Nullable Supplier<Credentials> credentials;
        private @Nullable Credentials sentinelCredentials;
        private @Nullable SSLContext sslContext;
        private Duration timeout = Duration.ofSeconds(5);

        private Builder(Topology topology) {
            this.topology = topology;
        }

        /** Adds to {@link Endpoint#addresses}. */
        public Builder address(String host, int port) {
            addresses.add(InetSocketAddress.createUnresolved(host, port));
            return this;
        }

        /** Sets {@link Endpoint#name}. */
        public Builder name(String name) {
            this.name = name;
            return this;
        }

        /** Sets {@link Endpoint#database}. */
        public Builder database(int database) {
            this.database = database;
            return this;
        }

        /** Sets {@link Endpoint#credentials}. */
        public Builder credentials(Supplier<Credentials> credentials) {
            this.credentials = credentials;
            return this;
        }

        /** Sets {@link Endpoint#sentinelCredentials}. */
        public Builder sentinelCredentials(Credentials credentials) {
            this.sentinelCredentials = credentials;
            return this;
        }

        /** Sets {@link Endpoint#sslContext}. */
        public Builder sslContext(SSLContext sslContext) {
            this.sslContext = sslContext;
            return this;
        }

        /** Sets {@link Endpoint#timeout}. */
        public Builder timeout(Duration timeout) {
            this.timeout = timeout;
            return this;
        }

        /** Returns the endpoint. */
        public Endpoint build() {
            return new Endpoint(this);
        }
    }
}
