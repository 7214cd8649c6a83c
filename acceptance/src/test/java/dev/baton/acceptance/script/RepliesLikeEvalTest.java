package dev.baton.acceptance.script;

import static dev.baton.acceptance.script.RedisAndEmbedded.FAILED;
import static dev.baton.acceptance.script.RedisAndEmbedded.outcome;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.script.LuaScript;
import dev.baton.script.ScriptReply;
import dev.baton.tck.server.Connection;
import dev.baton.tck.server.Frame;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;

/** Whatever a script returns, Baton gives what {@code EVAL} gives, or fails where that has an error. */
class RepliesLikeEvalTest {
    private static final RedisAndEmbedded SERVERS = new RedisAndEmbedded();

    private static final String SIMPLE_VALUES = """
            nil; true; false; 0; -7; 3.99; -0.5; 2^53; ''; 'é'; '12'; cjson.null; function() end
            {ok = 'two\\r\\nlines\\0 and more'}; {ok = 1}; {err = 'ERR no'}; {err = 1}; {ok = 'fine', double = 1}
            {double = 1.5}; {double = -3}; {double = 1/0}; {double = -1/0}; {double = '1'}
            {big_number = '123456789012345678901234567890'}; {big_number = 1}
            {verbatim_string = {format = 'txt', string = 'a\\nb'}}; {verbatim_string = {string = 'a'}}
            {map = {}}; {map = 1}; {set = {}}; {set = {a = false}}; {1, nil, 3}; {7, named = 1}
            setmetatable({}, {__index = {ok = 'inherited', 1}}); redis.replicate_commands(); type(collectgarbage('count'))
            KEYS; ARGV; _G.KEYS; _G.ARGV; table.remove(ARGV); table.remove(KEYS); redis.call('GET', 'missing')""";

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.recursive(
                () -> Arbitraries.of(SIMPLE_VALUES.split("; |\n")),
                inner -> Combinators.combine(
                                Arbitraries.of(
                                        "{%s, %s}", "{map = {[1] = %s, [2] = %s}}", "{set = {[{%s, %s}] = true}}"),
                                inner,
                                inner)
                        .as(String::format),
                0,
                2);
    }

    @Property(tries = 300, edgeCases = EdgeCasesMode.NONE)
    void replyIsThatOfEval(@ForAll("values") String value, @ForAll boolean resp3, @ForAll boolean atMostOnce) {
        assumeTrue(SERVERS.server.hasFunctions(), "Before Redis 7, EVAL itself loses some of these types");
        String source = (resp3 ? "redis.setresp(3) " : "") + "return " + value;
        LuaScript plain = LuaScript.of("generated", source);
        LuaScript script = atMostOnce ? plain.atMostOnce() : plain;
        Object expected;
        try (Connection connection = SERVERS.server.connect()) {
            Frame reply = connection.send(Frame.command("EVAL", source, "1", "key", "first", "second"));
            String text = reply.isError() ? "" : describe(reply.value());
            expected = reply.isError() || text.contains("ERR ") ? FAILED : text;
        }
        assertThat(outcome(SERVERS.redis, script, ScriptReply::toString, "first", "second"))
                .isEqualTo(expected);
        assertThat(outcome(SERVERS.embedded, script, ScriptReply::toString, "first", "second"))
                .isEqualTo(expected);
    }

    @Example
    void embeddedErrorNamesOnlyTheScriptsOwnLine() {
        LuaScript script = LuaScript.of("expire", "local key = KEYS[1]\nredis.call('SET', key, 'v', 'EX', 0)");
        assertThatThrownBy(() -> SERVERS.embedded.scripts().run(script, List.of("key")))
                .hasMessage("The script \"expire\" failed at line 2: ERR invalid expire time in 'set' command");
    }

    /** Writes a reply as {@link ScriptReply#toString} does. */
    private static String describe(Object reply) {
        if (reply instanceof List<?> items) {
            return items.stream().map(RepliesLikeEvalTest::describe).collect(joining(", ", "[", "]"));
        }
        return reply instanceof String ? "\"" + reply + "\"" : reply == null ? "nil" : reply.toString();
    }

    @AfterContainer
    static void stop() {
        SERVERS.close();
    }
}
