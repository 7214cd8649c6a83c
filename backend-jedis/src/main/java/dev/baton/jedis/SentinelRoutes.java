package dev.baton.jedis;

import static java.util.Objects.requireNonNull;

import dev.baton.spi.Endpoint;
import dev.baton.spi.NotSentException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;

/**
 * Follows the primary that the sentinels name. It keeps asking, since a replaced primary can go on taking writes for
 * seconds, and the announcement that Jedis's own Sentinel client waits for can be missed.
 */
final class SentinelRoutes implements Routes {
    private final Endpoint endpoint;
    private final List<HostAndPort> sentinels;
    private volatile @Nullable Server primary;
    private @Nullable Line line;
    private int current;

    SentinelRoutes(Endpoint endpoint, List<HostAndPort> sentinels) {
        this.endpoint = endpoint;
        this.sentinels = sentinels;
    }

    @Override
    public @Nullable Server primary(byte[] key) {
        return primary;
    }

    @Override
    public void refresh(Lines lines, Set<Server> suspects) {
        if (suspects.stream().anyMatch(this::isPrimary)) {
            nextSentinel(); // This one may be cut off from the others.
        }
        RuntimeException failure = null;
        for (int tried = 0; tried < sentinels.size(); tried++, nextSentinel()) {
            HostAndPort sentinel = sentinels.get(current);
            try {
                primary = EndpointServer.dataNode(endpoint, ask(lines, sentinel));
                return;
            } catch (Exception e) {
                failure = Failures.moreTelling(failure, Failures.beforeSending("sentinel " + sentinel, e));
            }
        }
        throw requireNonNull(failure);
    }

    private HostAndPort ask(Lines lines, HostAndPort sentinel) throws Exception {
        if (line == null) {
            line = lines.forLookups();
            line.connect(EndpointServer.sentinel(endpoint, sentinel));
        }
        List<String> address = BuilderFactory.STRING_LIST.build(
                line.ask(Command.SENTINEL, "GET-MASTER-ADDR-BY-NAME", endpoint.name()));
        if (address == null) {
            throw new NotSentException(
                    "Sentinel %s knows no primary named '%s'. Check the name in the URI"
                            .formatted(sentinel, endpoint.name()),
                    null);
        }
        return new HostAndPort(address.get(0), Integer.parseInt(address.get(1)));
    }

    private void nextSentinel() {
        if (line != null) {
            line.close();
            line = null;
        }
        current = (current + 1) % sentinels.size();
    }
}
