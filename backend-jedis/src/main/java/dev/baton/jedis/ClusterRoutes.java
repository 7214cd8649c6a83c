package dev.baton.jedis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static redis.clients.jedis.Protocol.CLUSTER_HASHSLOTS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisMovedDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * A Cluster's slots and their primaries, from CLUSTER SLOTS and MOVED, or from MOVED alone if the ACL says so. Jedis's
 * own table would make a caller wait while it is renewed.
 */
final class ClusterRoutes implements Routes {
    private final List<HostAndPort> seeds;
    private final Function<HostAndPort, Server> servers;
    private final Set<HostAndPort> members = ConcurrentHashMap.newKeySet();
    private final Set<Server> primaries = ConcurrentHashMap.newKeySet();
    private final AtomicReferenceArray<Server> slots = new AtomicReferenceArray<>(CLUSTER_HASHSLOTS);
    private volatile String lastHost = "";
    private volatile boolean outdated = true;

    ClusterRoutes(List<HostAndPort> seeds, Function<HostAndPort, Server> servers) {
        this.seeds = seeds;
        this.servers = servers;
        members.addAll(seeds);
    }

    @Override
    public @Nullable Server primary(byte[] key) {
        return slots.get(JedisClusterCRC16.getSlot(key));
    }

    @Override
    public boolean isPrimary(Server server) {
        return primaries.contains(server);
    }

    @Override
    public Server follow(JedisRedirectionException redirect) {
        HostAndPort target = redirect.getTargetNode();
        Server server = member(target.getHost(), target.getPort());
        if (redirect instanceof JedisMovedDataException) {
            primaries.add(server);
            slots.set(redirect.getSlot(), server);
            outdated = true; // Slots seldom move alone.
        }
        return server;
    }

    @Override
    public void refresh(Lines lines, Set<Server> suspects) {
        if (!outdated && suspects.isEmpty()) {
            return;
        }
        // A random order spreads the load, and gets past a member whose view is stale.
        List<HostAndPort> candidates = new ArrayList<>(members);
        Collections.shuffle(candidates);
        candidates.sort(Comparator.comparing(address -> suspects.contains(servers.apply(address))));
        RuntimeException failure = null;
        for (HostAndPort address : candidates) {
            try (Line line = lines.forLookups()) {
                line.connect(servers.apply(address));
                List<?> ranges = askForSlots(line);
                outdated = false;
                lastHost = address.getHost();
                adopt(ranges, servers.apply(address), suspects);
                return;
            } catch (Exception e) {
                failure = Failures.moreTelling(failure, Failures.beforeSending(address, e));
            }
        }
        throw requireNonNull(failure);
    }

    private static List<?> askForSlots(Line line) {
        try {
            return (List<?>) line.ask(Command.CLUSTER, "SLOTS");
        } catch (JedisDataException e) {
            if (Failures.reason(e).startsWith("NOPERM")) {
                return List.of();
            }
            throw e;
        }
    }

    /** A slot that has no sound owner goes to the member that answered, which will redirect its calls. */
    private void adopt(List<?> ranges, Server answered, Set<Server> suspects) {
        if (!ranges.isEmpty()) {
            members.retainAll(seeds);
        }
        Server[] owners = new Server[CLUSTER_HASHSLOTS];
        for (Object entry : ranges) {
            List<?> range = (List<?>) entry; // first slot, last slot, primary, replicas...
            List<Server> shard = range.stream().skip(2).map(this::member).toList();
            Arrays.fill(owners, number(range.get(0)), number(range.get(1)) + 1, shard.get(0));
        }
        for (int slot = 0; slot < owners.length; slot++) {
            if (owners[slot] == null) {
                Server known = slots.get(slot);
                owners[slot] = known == null || suspects.contains(known) ? answered : known;
            }
        }
        Set<Server> owning = Set.copyOf(Arrays.asList(owners));
        primaries.addAll(owning);
        for (int slot = 0; slot < owners.length; slot++) {
            slots.set(slot, owners[slot]);
        }
        primaries.retainAll(owning);
    }

    private Server member(Object entry) {
        List<?> node = (List<?>) entry;
        return member(node.get(0) instanceof byte[] host ? new String(host, UTF_8) : "", number(node.get(1)));
    }

    /** A Cluster that does not know its own host names gives none, and means the one it was reached by. */
    private Server member(String host, int port) {
        HostAndPort address = new HostAndPort(host.isEmpty() ? lastHost : host, port);
        members.add(address);
        return servers.apply(address);
    }

    private static int number(Object integer) {
        return ((Long) integer).intValue();
    }
}
