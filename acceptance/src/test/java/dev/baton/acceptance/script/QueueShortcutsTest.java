package dev.baton.acceptance.script;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.lua.Script;
import dev.baton.tck.server.Connection;
import dev.baton.tck.server.Deployment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A queue's send, claim and settlement each have a shortcut for the usual case. This runs random calls on two queues, one
 * of them without the shortcuts, on a clock of its own. Both must give the same replies and store the same.
 * Memory is sometimes full and the queues sometimes paused. Limits and times to live come later, and groups last.
 */
class QueueShortcutsTest {
    private static final int STEPS = 400;
    private static final long SECOND = 1_000_000;
    private static final String VISIBILITY_MILLIS = "20000";
    private static final String LARGE_BODY = "0:" + "x".repeat(100_000);

    /** As in queue/include/queue.lua. */
    private static final List<String> PARTS = List.of(
            "",
            ":bodies",
            ":due",
            ":taken",
            ":dead",
            ":names",
            ":idle",
            ":paused",
            ":expiring",
            ":limits",
            ":waiters",
            ":groups",
            ":group-names",
            ":group-entries",
            ":turns",
            ":kept",
            ":kept-until",
            ":throughput");

    private static final Map<Script, Shortcut> SHORTCUTS = Map.of(
            Script.QUEUE_SEND, new Shortcut("and are_alike(", "store_alike(queue, ARGV"),
            Script.QUEUE_CLAIM, new Shortcut("= claim_from_backlog(", "return reply, numbers_by_poll"),
            Script.QUEUE_SETTLE, new Shortcut("if acknowledge_in_backlog(", "redis.call('SET', KEYS[i], 'ack'"));

    private static final String CONTENTS = """
            local all = {}
            for _, key in ipairs(KEYS) do
              local kind, contents = redis.call('TYPE', key).ok, {}
              if kind == 'hash' then
                local fields = redis.call('HGETALL', key)
                for i = 1, #fields, 2 do
                  contents[#contents + 1] = fields[i] .. '=' .. string.sub(fields[i + 1], 1, 100)
                end
                table.sort(contents)
              elseif kind == 'zset' then
                contents = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
              elseif kind == 'string' then
                contents = {redis.sha1hex(redis.call('GET', key))}
              end
              all[#all + 1] = {kind, redis.call('PTTL', key) > 0 and 'expires' or 'stays', contents}
            end
            return all""";

    @AutoClose
    private static final Deployment DEPLOYMENT = Deployment.start(STANDALONE);

    @AutoClose
    private final Connection server = DEPLOYMENT.primary("").connect();

    private final Map<Script, String> withShortcuts = new EnumMap<>(Script.class);
    private final Map<Script, String> withoutShortcuts = new EnumMap<>(Script.class);
    private final List<Delivery> deliveries = new ArrayList<>();
    private final Random random = new Random();

    /** It is ahead of the server's clock, so that no key expires during the test. */
    private long now = System.currentTimeMillis() * 1000 + 3600 * SECOND;

    private int calls;

    /** Two texts of a script: the call that tries its shortcut, and a statement that runs once that is taken. */
    private record Shortcut(String tried, String taken) {}

    private record Delivery(String number, String claim) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theShortcutsDoWhatTheGeneralCodeWould(long seed) {
        random.setSeed(seed);
        server.command("FLUSHALL");
        SHORTCUTS.forEach(this::load);
        for (int step = 0; step < STEPS; step++) {
            now += sometimes() ? random.nextLong(10 * SECOND) : random.nextLong(2000);
            switch (random.nextInt(3)) {
                case 0 -> send();
                case 1 -> inSomeState(this::claim);
                default -> inSomeState(this::settle);
            }
        }
        for (Script script : SHORTCUTS.keySet()) {
            assertThat(Long.parseLong((String) server.command("GET", script.toString())))
                    .as("shortcuts of %s", script)
                    .isGreaterThan(STEPS / 40);
        }
        assertThat(server.command("GET", firstKeyOf("short") + ":idle")).isEqualTo("upgraded");
    }

    private void inSomeState(Runnable call) {
        String general = firstKeyOf("general") + ":paused";
        String shortened = firstKeyOf("short") + ":paused";
        if (sometimes()) {
            server.command("MSET", general, "1", shortened, "1");
        }
        server.command("CONFIG", "SET", "maxmemory", sometimes() ? "1" : "0");
        try {
            call.run();
        } finally {
            server.command("CONFIG", "SET", "maxmemory", "0");
            server.command("DEL", general, shortened);
        }
    }

    private static String firstKeyOf(String queue) {
        return "baton:v1:queue:{" + queue + "}";
    }

    private void load(Script script, Shortcut shortcut) {
        String clock = "time[1] * 1e6 + time[2]";
        assertThat(script.source()).contains(clock, shortcut.tried, shortcut.taken);
        String source = script.source().replace(clock, "ARGV[1] + 0");
        String skipped = source.replace(shortcut.tried, shortcut.tried.replace(" ", " false and "));
        String counted = source.replace(shortcut.taken, "redis.call('INCR', '" + script + "') " + shortcut.taken);
        withShortcuts.put(script, (String) server.command("SCRIPT", "LOAD", counted));
        withoutShortcuts.put(script, (String) server.command("SCRIPT", "LOAD", skipped));
    }

    private void send() {
        List<String> args = new ArrayList<>(List.of(sometimes() ? "20" : "1000000", declaredLimits()));
        String heading = heading();
        for (int left = random.nextInt(1, 7); left > 0; left--) {
            Collections.addAll(args, sometimes() ? heading() : heading, sometimes() ? LARGE_BODY : "0:" + left);
        }
        run(Script.QUEUE_SEND, List.of("send." + ++calls), args);
    }

    /** See queue/include/new_message.lua. */
    private String heading() {
        return (sometimes() ? "5 " : "0 ")
                + (sometimes() ? "3000 - " : "0 - ")
                + (calls > STEPS / 2 && sometimes() ? "5000" : "0")
                + (calls > STEPS * 0.6 && sometimes() ? "+9 group=1:g" : " ")
                + (sometimes() ? "id" + random.nextInt(5) : "");
    }

    private String declaredLimits() {
        return calls > STEPS / 2 && !sometimes() ? "3 0" : "0 0";
    }

    private void claim() {
        List<String> args = new ArrayList<>(List.of("client", VISIBILITY_MILLIS, declaredLimits(), "3", "0"));
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            Delivery acknowledged = random.nextBoolean() ? takeDelivery() : new Delivery("", "");
            String wanted = sometimes() ? "0" : Integer.toString(random.nextInt(1, 3));
            Collections.addAll(args, wanted, sometimes() ? "1000" : "0", acknowledged.number, acknowledged.claim);
        }
        List<String> receipt = List.of("claim." + ++calls);
        List<?> reply = run(Script.QUEUE_CLAIM, receipt, args);
        for (int i = 1; i < reply.size(); i++) {
            if (reply.get(i) instanceof String record && record.contains(receipt.get(0))) {
                deliveries.add(new Delivery((String) reply.get(i - 1), record.split(" ", -1)[5]));
            }
        }
        if (sometimes()) {
            run(Script.QUEUE_CLAIM, receipt, args);
        }
    }

    private void settle() {
        List<String> args = new ArrayList<>(List.of("3"));
        List<String> receipts = new ArrayList<>();
        for (int left = random.nextInt(1, 5); left > 0 && !deliveries.isEmpty(); left--) {
            Delivery delivery = takeDelivery();
            String action = sometimes() ? List.of("back", "dead", "retry").get(random.nextInt(3)) : "ack";
            Collections.addAll(args, action, delivery.number, delivery.claim);
            switch (action) {
                case "dead" -> args.add("a reason");
                case "retry" -> Collections.addAll(args, "a reason", "1000");
                default -> {}
            }
            receipts.add(delivery.claim + "." + delivery.number);
        }
        if (!receipts.isEmpty()) {
            run(Script.QUEUE_SETTLE, receipts, args);
        }
    }

    /** It may be stale, and sometimes stays to be settled again. */
    private Delivery takeDelivery() {
        if (deliveries.isEmpty()) {
            return new Delivery("", "");
        }
        int index = random.nextInt(deliveries.size());
        return sometimes() ? deliveries.get(index) : deliveries.remove(index);
    }

    private boolean sometimes() {
        return random.nextInt(12) == 0;
    }

    private List<?> run(Script script, List<String> receipts, List<String> args) {
        List<?> expected = run(withoutShortcuts.get(script), "general", receipts, args);
        assertThat(run(withShortcuts.get(script), "short", receipts, args))
                .as("the reply and the keys after %s, in call %s", script, calls)
                .isEqualTo(expected);
        return (List<?>) expected.get(0);
    }

    /** Returns the reply, and what the keys hold afterwards. */
    private List<?> run(String digest, String queue, List<String> receipts, List<String> args) {
        List<String> keys = Stream.concat(PARTS.stream(), receipts.stream().map(":receipt:"::concat))
                .map(firstKeyOf(queue)::concat)
                .toList();
        List<String> call = new ArrayList<>(List.of("EVALSHA", digest, Integer.toString(keys.size() + 1)));
        call.addAll(keys);
        Collections.addAll(call, "absent", "" + now, "" + (now + SECOND), "" + (now + SECOND) / 1000);
        call.addAll(args);
        List<String> look = new ArrayList<>(List.of("EVAL", CONTENTS, Integer.toString(keys.size())));
        look.addAll(keys);
        return List.of(server.command(call.toArray(String[]::new)), server.command(look.toArray(String[]::new)));
    }
}
