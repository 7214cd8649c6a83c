package dev.baton.routing;

import dev.baton.queue.Delivery;
import dev.baton.spi.NotSentException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends each call to the owner of its slot, and follows redirects until the next survey shows the change. */
final class ClusterRoutes implements Routes {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int MOST_REDIRECTS = 5;
    private static final Pattern REDIRECT = Pattern.compile("(MOVED|ASK) \\d+ (.*):(\\d+)");
    private static final Command QUESTION = Command.of("CLUSTER", "SLOTS");

    private final List<Supplier<CompletableFuture<InetSocketAddress>>> seeds;
    private final Nodes nodes;
    private final Survey<Slots> survey;
    private volatile Set<InetSocketAddress> primaries = Set.of();
    private volatile Set<InetSocketAddress> replicas = Set.of();

    ClusterRoutes(List<Supplier<CompletableFuture<InetSocketAddress>>> seeds, Nodes nodes, Threads threads) {
        this.seeds = seeds;
        this.nodes = nodes;
        survey = new Survey<>(this::sources, slots -> nodes.keepOnly(slots.primaries), INTERVAL, threads);
    }

    /** Primaries come first, in any order, which spreads the load and outvotes one that is cut off from the rest. */
    private List<Supplier<CompletableFuture<Slots>>> sources() {
        List<InetSocketAddress> shuffled = new ArrayList<>(primaries);
        Collections.shuffle(shuffled);
        shuffled.addAll(replicas);
        List<Supplier<CompletableFuture<Slots>>> sources = new ArrayList<>();
        shuffled.forEach(address -> sources.add(() -> ask(address)));
        seeds.forEach(seed -> sources.add(() -> seed.get().thenCompose(this::ask)));
        return sources;
    }

    private CompletableFuture<Slots> ask(InetSocketAddress address) {
        return nodes.dataNode(address).send(QUESTION).thenApply(reply -> {
            if (reply.isEmpty()) {
                throw new NotSentException(
                        address.getHostString() + ":" + address.getPort() + " is in no Cluster that has slots", null);
            }
            Slots slots = new Slots(address, reply);
            primaries = slots.primaries;
            replicas = slots.replicas;
            return slots;
        });
    }

    @Override
    public CompletableFuture<Node> primary(byte[] key) {
        return survey.view().thenApply(slots -> nodes.dataNode(slots.owner(key)));
    }

    @Override
    public CompletableFuture<List<Node>> primaries() {
        return survey.view()
                .thenApply(
                        slots -> slots.primaries.stream().map(nodes::dataNode).toList());
    }

    @Override
    public CompletableFuture<List<Object>> send(byte[] key, Command command, Delivery delivery) {
        return survey.view().thenCompose(slots -> send(slots.owner(key), command, delivery, MOST_REDIRECTS));
    }

    private CompletableFuture<List<Object>> send(
            InetSocketAddress to, Command command, Delivery delivery, int redirectsLeft) {
        return delivery.send(nodes.dataNode(to), command).exceptionallyCompose(failure -> {
            Matcher redirect = REDIRECT.matcher(Failures.reply(failure));
            if (redirectsLeft == 0 || !redirect.matches()) {
                return CompletableFuture.failedFuture(failure);
            }
            String host = redirect.group(2).isEmpty() ? to.getHostString() : redirect.group(2);
            return send(
                    InetSocketAddress.createUnresolved(host, Integer.parseInt(redirect.group(3))),
                    new Command(
                            command.name(), command.words(), redirect.group(1).equals("ASK")),
                    delivery,
                    redirectsLeft - 1);
        });
    }
}
