package dev.baton.tck.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.Credentials;
import dev.baton.spi.Endpoint;
import dev.baton.spi.Endpoint.Topology;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes, copies and commands an {@link Endpoint}. */
public final class Endpoints {
    private Endpoints() {}

    /** Returns the URI that means this endpoint, passwords included. */
    public static String uri(Endpoint endpoint) {
        String kind = switch (endpoint.topology()) {
            case SENTINEL -> "-sentinel";
            case CLUSTER -> "-cluster";
            default -> "";
        };
        if (endpoint.topology() == Topology.EMBEDDED) {
            return endpoint.toString();
        }
        return (endpoint.sslContext().isPresent() ? "rediss" : "redis") + kind + "://"
                + endpoint.credentials().map(Endpoints::userInfo).orElse("")
                + endpoint
                + (endpoint.database() == 0 ? "" : "/" + endpoint.database())
                + endpoint.sentinelCredentials()
                        .map(who -> "?sentinelPassword=" + escape(who.password()))
                        .orElse("");
    }

    private static String userInfo(Credentials who) {
        return escape(who.user().orElse("")) + ":" + escape(who.password()) + "@";
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Returns a builder that holds all of the endpoint. */
    public static Endpoint.Builder copy(Endpoint endpoint) {
        return copy(endpoint, UnaryOperator.identity());
    }

    /** Returns a builder that holds all of the endpoint, with each address replaced. */
    public static Endpoint.Builder copy(Endpoint endpoint, UnaryOperator<InetSocketAddress> replace) {
        Endpoint.Builder copy = Endpoint.builder(endpoint.topology())
                .name(endpoint.name())
                .database(endpoint.database())
                .timeout(endpoint.timeout());
        endpoint.addresses().stream().map(replace).forEach(node -> copy.address(node.getHostString(), node.getPort()));
        endpoint.credentials()
                .ifPresent(
                        unused -> copy.credentials(() -> endpoint.credentials().orElseThrow()));
        endpoint.sentinelCredentials().ifPresent(copy::sentinelCredentials);
        endpoint.sslContext().ifPresent(copy::sslContext);
        return copy;
    }

    /** Asks the servers which of them are primaries. */
    public static List<InetSocketAddress> primaries(Endpoint endpoint) {
        InetSocketAddress first = endpoint.addresses().get(0);
        if (endpoint.topology() == Topology.SENTINEL) {
            try (var sentinel = new Connection(first, endpoint.sslContext(), endpoint.sentinelCredentials(), 0)) {
                return List.of(address(sentinel.command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", endpoint.name())));
            }
        }
        if (endpoint.topology() == Topology.CLUSTER) {
            try (Connection node = Connection.to(first, endpoint)) {
                return ((List<?>) requireNonNull(node.command("CLUSTER", "SLOTS")))
                        .stream()
                                .map(range -> address(((List<?>) range).get(2)))
                                .distinct()
                                .toList();
            }
        }
        return List.of(first);
    }

    private static InetSocketAddress address(@Nullable Object reply) {
        List<?> parts = (List<?>) requireNonNull(reply, "The sentinel does not know that primary");
        return InetSocketAddress.createUnresolved("" + parts.get(0), Integer.parseInt("" + parts.get(1)));
    }

    /** Runs a command on the primary that does not redirect it. */
    public static @Nullable Object command(Endpoint endpoint, String... words) {
        String error = "";
        for (InetSocketAddress primary : primaries(endpoint)) {
            try (Connection connection = Connection.to(primary, endpoint)) {
                Frame reply = connection.send(Frame.command(words));
                if (!reply.isError()) {
                    return reply.value();
                }
                error = reply.text();
                if (!error.startsWith("MOVED")) {
                    break;
                }
            }
        }
        throw new IllegalStateException(error);
    }
}
