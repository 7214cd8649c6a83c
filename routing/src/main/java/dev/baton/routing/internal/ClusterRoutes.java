package dev.baton.routing.internal;

import dev.baton.routing.Command;
import dev.baton.spi.NotSentException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends each call to the owner of its slot, and follows redirects until the next poll shows the change. */
final class ClusterRoutes implements Routes {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int MOST_REDIRECTS = 5;
    private static final Pattern REDIRECT = Pattern.compile("(MOVED|ASK) \\d+ (.*):(\\d+)");

    private final List<Node> seeds;
    private final NodeRegistry nodes;
    private final TopologyPoller<SlotMap> poller;
    private volatile Set<InetSocketAddress> primaries = Set.of();
    private volatile Set<InetSocketAddress> replicas = Set.of();

    /**
     * @param seeds the configured nodes, which are asked for the slots when no announced node answers
     * @param nodes the announced nodes. A client may map their addresses, and not those of its seeds
     */
    ClusterRoutes(List<Node> seeds, NodeRegistry nodes, BackendThreads threads) {
        this.seeds = seeds;
        this.nodes = nodes;
        poller = new TopologyPoller<>(this::sources, this::dropUnusedConnections, INTERVAL, threads);
    }

    static boolean isRedirect(Throwable failure) {
        return REDIRECT.matcher(Failures.reply(failure)).matches();
    }

    /** The primaries are shuffled. That spreads the load, and one that is cut off cannot keep giving its stale map. */
    private List<Supplier<CompletableFuture<SlotMap>>> sources() {
        List<InetSocketAddress> shuffled = new ArrayList<>(primaries);
        Collections.shuffle(shuffled);
        shuffled.addAll(replicas);
        List<Supplier<CompletableFuture<SlotMap>>> sources = new ArrayList<>();
        shuffled.forEach(address -> sources.add(() -> askForSlots(nodes.dataNode(address))));
        seeds.forEach(seed -> sources.add(() -> askForSlots(seed)));
        return sources;
    }

    private CompletableFuture<SlotMap> askForSlots(Node node) {
        return node.send(Commands.CLUSTER_SLOTS).thenApply(reply -> {
            if (reply.isEmpty()) {
                throw new NotSentException(node.name + " is in no Cluster that has slots", null);
            }
            SlotMap slots = new SlotMap(node.address, reply);
            primaries = slots.primaries;
            replicas = slots.replicas;
            return slots;
        });
    }

    private void dropUnusedConnections(SlotMap slots) {
        nodes.keepOnly(slots.primaries);
        seeds.forEach(Node::disconnectWhenIdle);
    }

    @Override
    public OptionalLong connectionNumber() {
        return OptionalLong.empty();
    }

    @Override
    public CompletableFuture<Node> primary(byte[] key) {
        return poller.view().thenApply(slots -> nodes.dataNode(slots.owner(key)));
    }

    @Override
    public CompletableFuture<List<Node>> primaries() {
        return poller.view()
                .thenApply(
                        slots -> slots.primaries.stream().map(nodes::dataNode).toList());
    }

    @Override
    public CompletableFuture<List<Object>> send(byte[] key, Command command, Sender sender) {
        return poller.view().thenCompose(slots -> send(slots.owner(key), command, sender, MOST_REDIRECTS));
    }

    private CompletableFuture<List<Object>> send(
            InetSocketAddress to, Command command, Sender sender, int redirectsLeft) {
        return sender.send(nodes.dataNode(to), command).exceptionallyCompose(failure -> {
            Matcher redirect = REDIRECT.matcher(Failures.reply(failure));
            if (redirectsLeft == 0 || !redirect.matches()) {
                return CompletableFuture.failedFuture(failure);
            }
            String host = redirect.group(2).isEmpty() ? to.getHostString() : redirect.group(2);
            return send(
                    InetSocketAddress.createUnresolved(host, Integer.parseInt(redirect.group(3))),
                    new Command(
                            command.name(),
                            command.arguments(),
                            redirect.group(1).equals("ASK")),
                    sender,
                    redirectsLeft - 1);
        });
    }
}
