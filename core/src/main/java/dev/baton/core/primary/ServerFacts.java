package dev.baton.core.primary;

import com.google.common.primitives.Longs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a primary's {@code INFO} says about the ways in which it can forget.
 *
 * @param runId names the process, so it changes with a restart or a failover. Empty if the server does not say
 * @param nodeId names a node of a Cluster, and outlasts its restarts. Empty elsewhere, or if the server does not say
 * @param startedBy a time by which the process had started, at most a second late
 * @param evictionPolicy the policy, if the server can evict
 * @param replicasConnected how many replicas it lists, in whatever state
 * @param replicasInSync how many replicas are online and have been heard from lately
 * @param wasReplica whether it has been promoted at some time
 * @param isMemoryFull whether it refuses the writes that need memory
 * @param settings the words of {@code INFO} that would change with the policy or the replicas, by section, in the form
 *     that {@code include/envelope.lua} checks
 */
public record ServerFacts(
        String runId,
        Optional<String> nodeId,
        long startedBy,
        Optional<String> evictionPolicy,
        int replicasConnected,
        int replicasInSync,
        boolean isCluster,
        boolean wasReplica,
        boolean isMemoryFull,
        String settings) {

    private static final long SECOND = 1_000_000;

    /** Reads the sections {@code server}, {@code memory}, {@code replication} and {@code cluster}, or an empty text. */
    public static ServerFacts parse(String info, long now) {
        Map<String, String> fields = fields(info);
        long dataSize = Long.parseLong(fields.getOrDefault("used_memory", "0"));
        List<Replica> replicas = fields.entrySet().stream()
                .filter(field -> field.getKey().startsWith("slave"))
                .sorted(Map.Entry.comparingByKey())
                .flatMap(field -> Replica.parse(field.getValue(), dataSize).stream())
                .toList();
        String policy = fields.getOrDefault("maxmemory_policy", "noeviction");
        boolean unlimited = "0".equals(fields.get("maxmemory"));
        boolean cluster = "1".equals(fields.get("cluster_enabled"));
        return new ServerFacts(
                fields.getOrDefault("run_id", ""),
                Optional.ofNullable(fields.get("cluster_myid")),
                startedBy(fields, now),
                Optional.of(policy).filter(any -> !policy.equals("noeviction") && !unlimited),
                replicas.size(),
                (int) replicas.stream().filter(Replica::isInSync).count(),
                cluster,
                !fields.getOrDefault("second_repl_offset", "-1").equals("-1"),
                policy.equals("noeviction") && isOverMemoryLimit(fields, dataSize),
                expect(fields, "memory", unlimited ? "maxmemory" : "maxmemory_policy")
                        + expect(fields, "replication", "connected_slaves")
                        + replicas.stream()
                                .flatMap(replica -> replica.whileUnready().stream())
                                .map(words -> " replication " + words)
                                .collect(Collectors.joining()));
    }

    /** Returns the values in some of {@code INFO}, by their names. */
    public static Map<String, String> fields(String info) {
        Map<String, String> fields = new HashMap<>();
        info.lines().filter(line -> line.contains(":")).forEach(line -> {
            int colon = line.indexOf(':');
            fields.put(line.substring(0, colon), line.substring(colon + 1));
        });
        return fields;
    }

    /** Returns the expectation that makes a script refuse to run on another process, in the form that {@link #settings} has. */
    public String identity() {
        return runId.isEmpty() ? "" : " server run_id:" + runId;
    }

    /** The server leaves its buffers for replicas and for the append-only file out of the count. */
    private static boolean isOverMemoryLimit(Map<String, String> fields, long used) {
        Long limit = Longs.tryParse(fields.getOrDefault("maxmemory", ""));
        long buffers = Long.parseLong(fields.getOrDefault("mem_not_counted_for_evict", "0"));
        return limit != null && limit > 0 && used - buffers > limit;
    }

    /** The uptime is a difference of whole seconds, taken on the clock that {@code server_time_usec} shows. */
    private static long startedBy(Map<String, String> fields, long now) {
        String uptime = fields.get("uptime_in_seconds");
        if (uptime == null) {
            return 0;
        }
        long time = Long.parseLong(fields.getOrDefault("server_time_usec", Long.toString(now)));
        return (time / SECOND - Long.parseLong(uptime) + 1) * SECOND;
    }

    private static String expect(Map<String, String> fields, String section, String name) {
        return fields.containsKey(name) ? " " + section + " \n" + name + ":" + fields.get(name) + "\r" : "";
    }
}
