package dev.baton.jedis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.spi.Endpoint;
import dev.baton.spi.NotSentException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;

/**
 * Follows the primary that the sentinels name. It keeps asking, since a replaced primary can go on taking writes for
 * seconds, and the sentinels' announcement can be missed.
 */
final class SentinelRoutes implements Routes {
    private final Endpoint endpoint;
    private final List<Server> sentinels;
    private final Inquiry inquiry = new Inquiry();
    private volatile @Nullable Server primary;
    private int current;

    SentinelRoutes(Endpoint endpoint, List<HostAndPort> addresses) {
        this.endpoint = endpoint;
        sentinels = addresses.stream()
                .map(address -> EndpointServer.sentinel(endpoint, address))
                .toList();
    }

    @Override
    public @Nullable Server primary(byte[] key) {
        return primary;
    }

    @Override
    public boolean polls() {
        return true;
    }

    @Override
    public void lookUp(Set<Server> suspects) {
        if (suspects.stream().anyMatch(this::isPrimary)) {
            next(); // This sentinel may be cut off from the others.
        }
        RuntimeException failure = null;
        for (int tried = 0; tried < sentinels.size(); tried++, next()) {
            Server sentinel = sentinels.get(current);
            try {
                primary = EndpointServer.dataNode(endpoint, askForPrimary(sentinel));
                return;
            } catch (Exception e) {
                failure = Inquiry.moreTelling(failure, Failures.beforeSending("sentinel " + sentinel, e));
            }
        }
        throw requireNonNull(failure);
    }

    private void next() {
        current = (current + 1) % sentinels.size();
    }

    private HostAndPort askForPrimary(Server sentinel) throws Exception {
        CommandArguments question = new CommandArguments(Command.SENTINEL)
                .add("GET-MASTER-ADDR-BY-NAME")
                .add(endpoint.name());
        if (inquiry.ask(sentinel, question) instanceof List<?> address) {
            return new HostAndPort(text(address.get(0)), Integer.parseInt(text(address.get(1))));
        }
        throw new NotSentException(
                "Sentinel " + sentinel + " knows no primary named '" + endpoint.name() + "'. Check the name in the URI",
                null);
    }

    private static String text(Object bytes) {
        return new String((byte[]) bytes, UTF_8);
    }

    @Override
    public void close() {
        inquiry.close();
    }
}
