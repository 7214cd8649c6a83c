package dev.baton.tck.script;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.Baton;
import dev.baton.OutcomeUnknownException;
import dev.baton.script.LuaScript;
import dev.baton.script.ScriptException;
import dev.baton.script.ScriptReply;
import dev.baton.script.Scripts;
import dev.baton.spi.Administrator;
import dev.baton.spi.FunctionCaller;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.server.Server;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.util.List;
import java.util.stream.Stream;

/** The rules for applications' scripts, and for managing scripts. */
public final class ScriptRules {
    private static final LuaScript COUNT = LuaScript.of("count", "return redis.call('INCR', KEYS[1])");

    @Rule(
            id = "SCRIPT-1",
            on = {STANDALONE, CLUSTER},
            text = "A script gets its keys and arguments as given, and its reply keeps its types and nesting.")
    public void replies(Stage stage) {
        String key = stage.prefix() + ":{mine}";
        List<ScriptReply> reply = stage.client()
                .scripts()
                .run(
                        LuaScript.of(
                                "echo",
                                "return {KEYS[2], ARGV[1], ARGV[2], {7, false, {}}, true, redis.status_reply('OK'), ARGV[3]}"),
                        List.of(key, key + 2),
                        "é '\"]]",
                        new byte[] {0, -1},
                        Long.MIN_VALUE)
                .asList();
        assertThat(List.of(
                        reply.get(0).asText(),
                        reply.get(1).asText(),
                        reply.get(5).asText()))
                .containsExactly(key + 2, "é '\"]]", "OK");
        assertThat(reply.get(2).asBytes()).containsExactly(0, -1);
        assertThat(reply.get(3).asList())
                .satisfiesExactly(
                        seven -> assertThat(seven.asLong()).isEqualTo(7),
                        nil -> assertThat(nil.isNil()).isTrue(),
                        none -> assertThat(none.asList()).isEmpty());
        assertThat(reply.get(4).asBoolean()).isTrue();
        assertThat(reply.get(6).asLong()).isEqualTo(Long.MIN_VALUE);
    }

    @Rule(
            id = "SCRIPT-2",
            text = "An error names the script and its line, and keys in different slots are refused with both named.")
    public void errors(Stage stage) {
        Scripts scripts = stage.client().scripts();
        String key = stage.prefix() + ":{a}";
        for (String fault :
                List.of("error('boom')", "local sum = {} + 1", "redis.call('HGET', KEYS[1], 'x')", "if then")) {
            assertThatThrownBy(() -> scripts.run(
                            LuaScript.of("faulty", "redis.call('SET', KEYS[1], '1')\n\n" + fault + "\nreturn 1"),
                            List.of(key)))
                    .as(fault)
                    .isInstanceOf(ScriptException.class)
                    .hasMessageContainingAll("faulty", "line 3");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> scripts.run(COUNT, List.of(key, stage.prefix() + ":{b}")))
                .withMessageContainingAll("{a}", "{b}");
    }

    @Rule(
            id = "SCRIPT-3",
            on = {STANDALONE, CLUSTER},
            text =
                    "A script that is at most once runs once when its reply is dropped or its request is repeated, and gives its first reply. A plain one does not run twice either.")
    public void atMostOnce(Stage stage) {
        Link link = stage.link();
        Scripts scripts = link.client().scripts();
        List<String> keys = List.of(stage.prefix() + ":count");
        link.dropReply(Aim.key(keys.get(0)));
        assertThat(scripts.run(COUNT.atMostOnce(), keys).asLong()).isOne();
        Fault copy = link.copyRequest(Aim.key(keys.get(0)));
        assertThat(scripts.run(COUNT.atMostOnce(), keys).asLong()).isEqualTo(2);
        copy.release();
        assertThat(scripts.run(COUNT, keys).asLong()).isEqualTo(3);

        link.dropReply(Aim.key(keys.get(0)));
        Throwable failure = catchThrowable(() -> scripts.run(COUNT, keys));
        assertThat(failure == null || failure instanceof OutcomeUnknownException)
                .as("whether it is answered or unknown, after %s", failure)
                .isTrue();
        assertThat(stage.client().scripts().run(COUNT, keys).asLong()).isEqualTo(5);
    }

    @Rule(
            id = "SCRIPT-4",
            on = {STANDALONE, CLUSTER},
            needs = OWN_SERVER,
            text =
                    "Scripts can be flushed, preloaded and looked for on every primary, and a runaway script can be killed.")
    public void administration(Stage stage) {
        stage.ability(Administrator.class);
        Scripts scripts = stage.client().scripts();
        scripts.preload(COUNT);
        assertThat(scripts.exists(COUNT))
                .hasSize(stage.endpoint().topology() == CLUSTER ? 3 : 1)
                .allSatisfy((primary, cache) ->
                        assertThat(cache).containsKeys("count", "lock/acquire").doesNotContainValue(false));
        scripts.flush();
        assertThat(scripts.exists(COUNT).values())
                .allSatisfy(cache -> assertThat(cache).containsEntry("count", false));
        assertThat(scripts.kill()).isEmpty();
        Server server = stage.deployment().primary("any");
        server.command("CONFIG", "SET", "lua-time-limit", "50");
        var runaway =
                stage.background(() -> catchThrowable(() -> server.command("EVAL", "for i = 1, 3e9 do end", "0")));
        stage.await("the script is killed", () -> !scripts.kill().isEmpty());
        assertThat(outcome(runaway)).hasMessageContaining("killed");
    }

    @Rule(
            id = "SCRIPT-5",
            on = {STANDALONE, CLUSTER},
            needs = OWN_SERVER,
            text =
                    "A client that uses Functions loads its library when a server lacks it, and shares objects with one that uses scripts.")
    public void functions(Stage stage) {
        stage.ability(FunctionCaller.class);
        Server server = stage.deployment().primary(stage.prefix() + ":{hits}");
        if (!server.hasFunctions()) {
            stage.skip("Functions need Redis 7");
        }
        Baton client = stage.client(builder -> builder.functions(true));
        assertThat(client.counter("hits").add(1)).isOne();
        server.command("FUNCTION", "FLUSH");
        assertThat(stage.client(builder -> builder.functions(false))
                        .counter("hits")
                        .add(1))
                .isEqualTo(2);
        assertThat(client.counter("hits").add(1)).isEqualTo(3);
        assertThat(server.text("FUNCTION", "LIST")).contains("baton_");
    }

    @Rule(
            id = "SCRIPT-6",
            text =
                    "A script's reply in one of RESP3's types has its value, also when it is given again from a receipt.")
    public void typesOfResp3(Stage stage) {
        LuaScript script = LuaScript.of("resp3", """
                redis.call('HSET', KEYS[1], 'size', 'L')
                redis.call('ZADD', KEYS[2], '0.1', 'ann')
                redis.call('SADD', KEYS[3], 'red')
                redis.setresp(3)
                return {redis.call('HGETALL', KEYS[1]), redis.call('ZSCORE', KEYS[2], 'ann'),
                  redis.call('SMEMBERS', KEYS[3]), {double = -1 / 0}, {big_number = '18446744073709551616'},
                  {verbatim_string = {format = 'txt', string = 'as it is'}}, false}""");
        List<String> keys = Stream.of("hash", "scores", "set")
                .map(name -> stage.prefix() + ":{mine}:" + name)
                .toList();
        Link link = stage.link();
        Scripts scripts = link.client().scripts();
        ScriptReply direct = scripts.run(script, keys);
        link.dropReply(Aim.key(keys.get(0)));
        assertThat(List.of(direct, scripts.run(script.atMostOnce(), keys)))
                .allSatisfy(reply -> assertThat(reply.asList())
                        .satisfiesExactly(
                                map -> assertThat(map.asMap().get("size")).hasToString("\"L\""),
                                score -> assertThat(score.asDouble()).isEqualTo(0.1),
                                set -> assertThat(set.asList().get(0).asText()).isEqualTo("red"),
                                infinite -> assertThat(infinite.asDouble()).isEqualTo(Double.NEGATIVE_INFINITY),
                                big -> assertThat(big.asText()).isEqualTo("18446744073709551616"),
                                verbatim -> assertThat(verbatim.asText()).isEqualTo("as it is"),
                                no -> assertThat(no.asLong()).isZero()));
    }
}
