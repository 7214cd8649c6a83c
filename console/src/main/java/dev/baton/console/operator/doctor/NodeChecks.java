package dev.baton.console.operator.doctor;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.baton.Baton;
import dev.baton.DataLoss;
import dev.baton.UnavailableException;
import dev.baton.console.operator.doctor.Finding.Status;
import dev.baton.core.client.Diagnostics;
import dev.baton.core.common.AttemptFailure;
import dev.baton.core.common.Slots;
import dev.baton.core.primary.ClusterView;
import dev.baton.core.primary.Refusals;
import dev.baton.core.primary.ServerFacts;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.ObjectKind;
import dev.baton.spi.ServerErrorException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The doctor's checks of one node. None changes anything. One that cannot be made throws {@link UnavailableException}. */
final class NodeChecks {
    private static final Pattern REPLICA = Pattern.compile("(?m)^slave\\d+:ip=([^,]+),port=(\\d+)");
    private static final Pattern SCRIPT_COMMAND = Pattern.compile("call\\('([A-Z]+)'");
    private static final double NEARLY_FULL = 0.9;
    private static final String DENIED = """
        local denied = {}
        for i = 2, #ARGV do
          local words = ARGV[i] == 'CLUSTER' and {'CLUSTER', 'NODES'} or {ARGV[i], ARGV[1]}
          if ARGV[i] == 'TIME' then words = {'TIME'} end
          -- Newer servers want a valid number of arguments, and any of them may be taken for a key.
          while #words < 6 and not pcall(redis.acl_check_cmd, unpack(words)) do words[#words + 1] = ARGV[1] end
          if not redis.acl_check_cmd(unpack(words)) then denied[#denied + 1] = ARGV[i] end
        end
        return table.concat(denied, ' ')""";

    private final Baton baton;
    private final Catalog catalog;
    private final boolean isKnownCluster;
    private final Node node;
    private final Set<DataLoss> accepted;

    NodeChecks(Baton baton, Catalog catalog, DoctorSettings settings, Node node) {
        this.baton = baton;
        this.catalog = catalog;
        this.isKnownCluster = settings.isCluster();
        this.node = node;
        this.accepted = settings.accepted();
    }

    /** Returns the failure to get any answer, if so. */
    Optional<UnavailableException> silence() {
        try {
            node.command("PING");
            return Optional.empty();
        } catch (UnavailableException e) {
            return serverError(e).isPresent() ? Optional.empty() : Optional.of(e);
        }
    }

    /** Other products give the version of Redis that they imitate, and their own beside it. */
    Finding version() {
        Map<String, String> server = section("server");
        if (server.containsKey("valkey_version")) {
            return Finding.ok("Valkey " + server.get("valkey_version"));
        }
        for (String product : List.of("kvrocks", "dragonfly", "garnet")) {
            if (server.containsKey(product + "_version")) {
                return new Finding(
                        Status.WARNING,
                        product + " " + server.get(product + "_version")
                                + ". Baton is made for Redis and Valkey. Run baton tck on a server that you can spare");
            }
        }
        String version = info("server", "redis_version");
        return Finding.of(
                !version.matches("([0-5]\\.|6\\.[01]\\.).*"), Status.RISK, version, "Baton needs 6.2 or later");
    }

    Finding eviction() {
        String policy = info("memory", "maxmemory_policy");
        return Finding.of(
                policy.equals("noeviction"),
                "0".equals(section("memory").get("maxmemory")) ? Status.WARNING : riskOf(DataLoss.ON_EVICTION),
                policy,
                "Full memory would evict locks and receipts. Set maxmemory-policy noeviction");
    }

    Finding persistence() {
        boolean logged = info("persistence", "aof_enabled").equals("1");
        return Finding.of(
                logged,
                riskOf(DataLoss.ON_RESTART),
                logged ? "append-only file" : "no append-only file",
                "A restart would forget locks, stock and messages. Set appendonly yes");
    }

    Finding rights() {
        Stream<String> commands = baton.scripts().list().stream()
                .flatMap(script -> SCRIPT_COMMAND.matcher(script.source()).results())
                .map(found -> found.group(1));
        String advice = "Grant what the manual lists, on ~" + catalog.keyPattern();
        Stream<String> needed = Stream.concat(commands, Stream.of("EVALSHA", "WAIT"))
                .filter(this::isNeeded)
                .distinct()
                .sorted();
        try {
            String denied = eval(DENIED, Stream.concat(Stream.of(absentKey("doctor")), needed));
            return Finding.of(
                    denied.isEmpty(),
                    Status.RISK,
                    denied.isEmpty() ? "every command that the scripts use" : "denied: " + denied,
                    advice);
        } catch (UnavailableException e) {
            AttemptFailure error = serverError(e).orElseThrow(() -> e);
            boolean isHarmless = !isNeeded("CLUSTER") && error.toString().contains("cluster");
            if (error.code().equals("NOPERM") && !isHarmless) {
                return new Finding(Status.RISK, error + ". " + advice);
            }
            return Finding.notVerified(
                    error.toString().contains("acl_check_cmd")
                            ? "this server's scripts cannot ask about rights"
                            : error.toString());
        }
    }

    /** Without PUBLISH a client is only slower, which the check of hints reports. */
    private boolean isNeeded(String command) {
        return switch (command) {
            case "PUBLISH" -> false;
            case "WAIT" -> !accepted.contains(DataLoss.ON_FAILOVER);
            case "INFO", "CLUSTER" -> accepted.size() < DataLoss.values().length;
            default -> true;
        };
    }

    /** Only a primary of a Cluster takes a key, and some hosted servers run no script without one. */
    private String eval(String script, Stream<String> arguments) {
        Stream<String> start = isReplica() ? Stream.of("EVAL", script, "0") : Stream.of("EVAL", script, "1", ownKey());
        return node.text(Stream.concat(start, arguments).toArray(String[]::new));
    }

    Finding infoInScripts() {
        String script = "local info = redis.pcall('INFO', 'server') return type(info) == 'table' and info.err or ''";
        String error = eval(script, Stream.empty());
        if (error.isEmpty()) {
            return Finding.ok("they may read INFO");
        }
        boolean isDenied =
                AttemptFailure.of(new ServerErrorException(error, null)).code().equals("NOPERM");
        if (isDenied && isNeeded("INFO")) {
            return new Finding(Status.RISK, "the ACL denies INFO, so clients refuse this server. Grant +info");
        } else if (!replicaAddresses().isEmpty() && !accepted.contains(DataLoss.ON_FAILOVER)) {
            return new Finding(Status.RISK, Refusals.cannotWait("its scripts may not read INFO"));
        }
        return new Finding(
                Status.WARNING,
                "they may not read INFO, so clients notice a restart up to half a second late. Use fencing tokens");
    }

    /** The command needs all that a write does, memory included, and writes nothing. */
    Finding writes() {
        try {
            node.command("SETRANGE", ownKey(), "0", "");
            return Finding.ok("taken");
        } catch (UnavailableException e) {
            AttemptFailure error = serverError(e).orElseThrow(() -> e);
            boolean isRefusal = error.isRefusalOfWrites() || error.isOutage();
            // A user may be denied this command and allowed those that Baton needs, but not denied its keys.
            return isRefusal
                            || (error.code().equals("NOPERM")
                                    && error.toString().contains("key"))
                    ? new Finding(Status.RISK, "refused: " + error)
                    : Finding.notVerified(error.toString());
        }
    }

    Finding memory() {
        String memory = node.text("INFO", "memory");
        Map<String, String> fields = ServerFacts.fields(memory);
        long used = Long.parseLong(field(fields, "used_memory"));
        long limit = Long.parseLong(field(fields, "maxmemory"));
        return Finding.of(
                limit == 0 || used < NEARLY_FULL * limit,
                ServerFacts.parse(memory, 0).isMemoryFull() ? Status.RISK : Status.WARNING,
                (used >> 20) + " MiB used" + (limit == 0 ? ", with no limit" : " of " + (limit >> 20)),
                "Raise maxmemory, or remove data");
    }

    Finding connections() {
        long open = Long.parseLong(info("clients", "connected_clients"));
        long limit = Long.parseLong(info("clients", "maxclients"));
        return Finding.of(
                open < NEARLY_FULL * limit,
                Status.WARNING,
                open + " of " + limit,
                "Each client needs three. Raise maxclients");
    }

    Finding replicas() {
        if (info("replication", "role").equals("slave")) {
            return new Finding(
                    Status.RISK,
                    "this is a replica, and its link to its primary is " + info("replication", "master_link_status")
                            + ". Name the primary");
        }
        ServerFacts facts = ServerFacts.parse(node.text("INFO", "replication") + node.text("INFO", "memory"), 0);
        if (facts.replicasInSync() < facts.replicasConnected()) {
            return new Finding(
                    Status.RISK,
                    "only " + facts.replicasInSync() + " of " + facts.replicasConnected()
                            + " are in sync. Writes wait for the others, or go on without them. Check them and their links");
        }
        int expected = accepted.contains(DataLoss.ON_FAILOVER) ? 0 : expectedReplicas();
        if (facts.replicasInSync() < expected) {
            return new Finding(
                    Status.RISK,
                    "only " + facts.replicasInSync() + " of " + expected
                            + " are connected. Writes wait until the others"
                            + " are back, or a running client has given them up");
        }
        return Finding.of(
                facts.replicasConnected() > 0,
                Status.WARNING,
                facts.replicasConnected() + " connected",
                "Without one, nothing takes over when this node fails");
    }

    /** A primary does not list a replica that has gone, but its clients remember it. */
    private int expectedReplicas() {
        try {
            return Node.await(node.name(), new Diagnostics(baton).expectedReplicas(ownKey()));
        } catch (UnavailableException e) {
            // The check of writes reports a refusal.
            if (serverError(e).filter(AttemptFailure::isRefusalOfWrites).isPresent()) {
                return 0;
            }
            throw e;
        }
    }

    Finding waiting() {
        try {
            node.command("WAIT", "0", "1");
            return Finding.ok("writes can wait for replicas");
        } catch (UnavailableException e) {
            AttemptFailure error =
                    serverError(e).filter(found -> !found.isTransient()).orElseThrow(() -> e);
            return new Finding(riskOf(DataLoss.ON_FAILOVER), Refusals.cannotWait(error.toString()));
        }
    }

    Finding link() {
        String link = info("replication", "master_link_status");
        return Finding.of(
                link.equals("up"), Status.RISK, link, "It would take over without the latest writes. Check its log");
    }

    Finding slots() {
        Set<Integer> migrating = clusterView().migratingSlots();
        return migrating.isEmpty()
                ? Finding.ok("none is migrating")
                : new Finding(
                        Status.RISK,
                        migrating.stream().sorted().map(String::valueOf).collect(joining(", ", "slot ", ""))
                                + " is migrating, so its objects take no writes. Unless a resharding is under way, run redis-cli --cluster fix");
    }

    Finding roundTrip() {
        long micros = LongStream.generate(this::timeOneCall).limit(5).min().orElseThrow();
        return Finding.of(
                micros < 50_000,
                Status.WARNING,
                micros + " µs",
                "Every call takes at least this long. Move closer to the server");
    }

    /**
     * A client's own clock does not matter, but a failover makes the server's jump by the skew between two nodes.
     *
     * @param offsets how far each earlier node's clock is from this machine's. This node's is added
     */
    Finding clock(List<Long> offsets) {
        long before = System.currentTimeMillis();
        List<Object> time = node.command("TIME");
        long uncertainty = System.currentTimeMillis() - before;
        long offset = Long.parseLong(Node.asText(time.get(0))) * 1000
                + Long.parseLong(Node.asText(time.get(1))) / 1000
                - before;
        offsets.add(offset);
        long skew = Math.abs(offset - offsets.get(0));
        return Finding.of(
                skew - uncertainty < 500,
                Status.RISK,
                skew + " ms from the first node, " + offset + " ms from here",
                "A failover would cut leases short. Run NTP on every node");
    }

    boolean isInCluster() {
        return isKnownCluster || infoIfAllowed("cluster").contains("cluster_enabled:1");
    }

    List<HostAndPort> replicaAddresses() {
        return REPLICA.matcher(infoIfAllowed("replication"))
                .results()
                .map(found -> HostAndPort.fromParts(found.group(1), Integer.parseInt(found.group(2))))
                .toList();
    }

    private boolean isReplica() {
        return infoIfAllowed("replication").contains("role:slave");
    }

    private Status riskOf(DataLoss loss) {
        return accepted.contains(loss) ? Status.WARNING : Status.RISK;
    }

    /** Returns a key that does not exist, and belongs on this primary. */
    private String ownKey() {
        return absentKey(
                isInCluster() ? Slots.tagOf(clusterView().ownMarkerSlot().orElse(0)) : "doctor");
    }

    private String absentKey(String tag) {
        return catalog.keyOf(ObjectKind.LOCK.named(tag)) + ":doctor";
    }

    private ClusterView clusterView() {
        return new ClusterView(node.text("CLUSTER", "NODES"));
    }

    private long timeOneCall() {
        long start = System.nanoTime();
        node.command("TIME");
        return (System.nanoTime() - start) / 1000;
    }

    private String info(String section, String field) {
        return field(section(section), field);
    }

    private static String field(Map<String, String> section, String name) {
        return Optional.ofNullable(section.get(name))
                .orElseThrow(() -> new UnavailableException("INFO has no " + name));
    }

    private Map<String, String> section(String name) {
        return ServerFacts.fields(node.text("INFO", name));
    }

    /** For choosing the checks to make. Those that need the section report that it is missing. */
    private String infoIfAllowed(String section) {
        try {
            return node.text("INFO", section);
        } catch (UnavailableException e) {
            return "";
        }
    }

    private static Optional<AttemptFailure> serverError(UnavailableException failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(ServerErrorException.class::isInstance)
                .map(AttemptFailure::of)
                .findFirst();
    }
}
