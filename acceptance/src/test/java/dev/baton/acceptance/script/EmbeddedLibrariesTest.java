package dev.baton.acceptance.script;

import static dev.baton.acceptance.script.RedisAndEmbedded.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.script.LuaScript;
import dev.baton.script.ScriptReply;
import java.util.HexFormat;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;

/** The embedded backend's {@code cjson} and {@code cmsgpack} give the same bytes as Redis's, and fail on the same input. */
class EmbeddedLibrariesTest {
    private static final RedisAndEmbedded SERVERS = new RedisAndEmbedded();
    private static final LuaScript DECODE = LuaScript.of("decode", "return cjson.encode(cjson.decode(ARGV[1]))");

    private static final String LUA_VALUES = """
            true; false; cjson.null; 0; 127; 128; 255; 256; 65535; 65536; 2^32; 2^53; 2^63; -1; -32; -33
            -128; -129; -32769; -2^31; -2^31 - 1; -2^63; 0.5; -0.1; 1e300; 2^-149; 2^-150; 5e-324; 1/0; -1/0; 1798690140971226
            ''; 'é€'; 'a/b"\\\\'; '\\0\\1\\b\\f\\n\\r\\t\\127\\255'; string.rep('x', 32); string.rep('x', 256)
            {}; {[2] = 1}; {[11] = 1}; {[0] = 1}; {[1.5] = 1}; {[true] = 1}; {string.byte(string.rep('x', 16), 1, 16)}
            function() end; redis.sha1hex('é')""";

    private static final String JSON_VALUES = """
            null; true; false; 0; -12; 1.5e3; 1E-2; 12345678901234567890; 0x10; 01; +1; 1.; tru; nulll; -; 'a'
            ""; "é"; "\\u00e9\\u20ac\\u0000"; "\\ud83d\\ude00"; "\\ud83d"; "\\ude00"; "\\u12"; "\\/\\b\\n\\"\\\\"; "\\x"; "open
            {}; [ ]; [1,]; [1 2]; {"a"}; {"a":1,}; {1:2}; 1 2
            """;

    @Provide
    Arbitrary<String> luaValues() {
        Arbitrary<String> numbers = Arbitraries.longs()
                .map(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .map(String::valueOf);
        return nested(
                Arbitraries.oneOf(samples(LUA_VALUES), samples(LUA_VALUES), numbers), "{%s, %s}", "{key = {%s, %s}}");
    }

    @Provide
    Arbitrary<String> jsonTexts() {
        return nested(samples(JSON_VALUES), "[%s,%s]", " {\n\"key\" :\t[%s , %s ]}\r\n");
    }

    @Property(tries = 300, edgeCases = EdgeCasesMode.NONE)
    void encodingIsTheSame(@ForAll("luaValues") String value) {
        assertSame(LuaScript.of("json", "return cjson.encode(" + value + ")"));
        assertSame(LuaScript.of("pack", "return cmsgpack.pack(" + value + ", 1)"));
        assertSame(LuaScript.of("unpack", "return cmsgpack.pack(cmsgpack.unpack(cmsgpack.pack(" + value + ", 1)))"));
    }

    @Property(tries = 300, edgeCases = EdgeCasesMode.NONE)
    void decodingIsTheSame(@ForAll("jsonTexts") String json) {
        assertSame(DECODE, json);
    }

    private static void assertSame(LuaScript script, Object... args) {
        Function<ScriptReply, Object> hex = reply -> HexFormat.of().formatHex(reply.asBytes());
        assertThat(outcome(SERVERS.embedded, script, hex, args))
                .as(script.source())
                .isEqualTo(outcome(SERVERS.redis, script, hex, args));
    }

    private static Arbitrary<String> samples(String text) {
        return Arbitraries.of(text.split("; |\n", -1));
    }

    private static Arbitrary<String> nested(Arbitrary<String> simple, String... formsForTwo) {
        return Arbitraries.recursive(
                () -> simple,
                inner -> Combinators.combine(Arbitraries.of(formsForTwo), inner, inner)
                        .as(String::format),
                0,
                2);
    }

    @AfterContainer
    static void stop() {
        SERVERS.close();
    }
}
