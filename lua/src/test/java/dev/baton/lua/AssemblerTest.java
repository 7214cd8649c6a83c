package dev.baton.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AssemblerTest {
    private static final String FUNCTIONS = """
            local function inner(n)
              local less = n - 1
              return less > 0 and inner(less)
            end

            local function outer()
              local result = inner(3)
              return result
            end

            local function unused()
              local nothing
              return nothing
            end
            """;

    private static final String ONE_LINERS = """
            local TIMES = 2
            local function get(key)
              return redis.call('GET', key)
            end
            local function put(key, value)
              redis.call('SET', key, value, 'key', other.key)
            end
            local function scaled(a, b)
              return (a - b) * TIMES
            end
            local function same(a, b)
              return get(a) == get(b)
            end
            local function boxed(key)
              return {key = key}
            end
            local function clear(list)
              list[1] = nil
            end
            """;

    @Test
    void aSeldomCalledFunctionHasWhatItNeedsInsideItAndLaterStatementsGetTheirOwn() {
        String include = """
                local function step(n)
                  local next = n + 1
                  return next
                end
                -- @seldom
                local function rare(n)
                  local once = step(n)
                  return step(once)
                end
                """;
        assertThat(assemble(include, "local a = ARGV[1] and rare(1)\nreturn step(a)\n"))
                .isEqualTo("""
                local function rare(...)
                local function step(n)
                  local next = n + 1
                  return next
                end
                rare = function(n)
                  local once = step(n)
                  return step(once)
                end
                return rare(...)
                end
                local a = ARGV[1] and rare(1)
                local function step(n)
                  local next = n + 1
                  return next
                end
                return step(a)
                """);
    }

    @Test
    void aFunctionStandsOnceAboveTheFirstStatementThatNeedsItAndAnUnusedOneIsLeftOut() {
        assertThat(assemble(FUNCTIONS, """
                        if ARGV[1] then
                          return 0
                        end
                        if ARGV[2] then
                          return 1
                        else
                          outer()
                        end
                        return outer(), inner(1)
                        """)).isEqualTo("""
                        if ARGV[1] then
                          return 0
                        end
                        local function inner(n)
                          local less = n - 1
                          return less > 0 and inner(less)
                        end
                        local function outer()
                          local result = inner(3)
                          return result
                        end
                        if ARGV[2] then
                          return 1
                        else
                          outer()
                        end
                        return outer(), inner(1)
                        """);
    }

    @Test
    void aNameInAStringACommentOrAFieldIsNotAUse() {
        String script = "return 'outer', \"it's outer\", 'it\\'s ONE', t.outer, t:inner(), t.ONE -- outer's ONE\n";

        assertThat(assemble(FUNCTIONS + "local ONE = 1\n", script)).isEqualTo(script);
    }

    @Test
    void commentsAndBlankLinesAreLeftOut() {
        assertThat(assemble("", "-- Why.\n\nif a then\n  -- How.\n  b()\nend\n"))
                .isEqualTo("if a then\n  b()\nend\n");
    }

    @Test
    void constantsAreReplacedByTheirValues() {
        String include = "local TERM = 2e6\nlocal NONE = -1\nlocal MARK = '$1'\n";

        assertThat(assemble(include, "local OWN = 7\nreturn TERM, LONG_TERM, -NONE, x..MARK, OWN\n"))
                .isEqualTo("return 2e6, LONG_TERM, -(-1), x..'$1', 7\n");
    }

    @Test
    void aConstantTableIsMadeOnce() {
        assertThat(assemble("local ZERO = {0, 0}\n", "return ZERO == ZERO\n"))
                .isEqualTo("local ZERO = {0, 0}\nreturn ZERO == ZERO\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            return get(KEYS[1])        | return redis.call('GET', KEYS[1])
            put(value, 'a, $1')        | redis.call('SET', value, 'a, $1', 'key', other.key)
            return 1 / scaled(b, a.x)  | return 1 / ((b - a.x) * 2)
            return not same(x, y)      | return not (redis.call('GET', x) == redis.call('GET', y))
            """)
    void aOneLinerWithSimpleArgumentsIsInlined(String script, String assembled) {
        assertThat(assemble(ONE_LINERS, script)).isEqualTo(assembled + "\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return scaled(next_number(), 1)",
                "return scaled(1, a + b)",
                "return scaled(1, a..b)",
                "return get(...)",
                "return scaled(1)",
                "return pcall(get, key)",
                "same(a, b)",
                "return boxed(name)",
                "clear(names)"
            })
    void aCallThatInliningCouldChangeStaysACall(String script) {
        assertThat(assemble(ONE_LINERS, script))
                .matches("local function \\w+\\([\\w, ]+\\)\n.+\nend\n.+\n")
                .endsWith("\n" + script + "\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis.call('DEL', KEYS[1])",
                "local stored = redis.call('GET', KEYS[1])",
                "local STORED = redis.call('GET', KEYS[1])",
                "local count = 0",
                "local CACHE = {read()}",
                "if late then\n  return 1\nend",
                "return 1",
                "function global()\nend",
                "local function f()\nend f()"
            })
    void anIncludeThatDoesMoreThanDefineIsRefused(String statement) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assemble(FUNCTIONS + statement, "return 1"))
                .withMessage("An include may only define functions and constants, but shared has: " + statement);
    }

    @Test
    void aNameIsDefinedOnlyOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assemble("local TERM = 1", "local TERM = 2"))
                .withMessage("TERM is defined in script and again in shared");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assemble(FUNCTIONS + FUNCTIONS, ""))
                .withMessage("inner is defined in shared and again in shared");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assemble("local TERM = 1\nlocal TERM = 2", ""))
                .withMessage("shared defines TERM twice");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local function get(key)\n  return cache[key]\nend",
                "local first, get = 1, other",
                "local function each(list, get)\n  return get(list)\nend",
                "each(function(get)\n  return get(key)\nend)",
                "for _, get in ipairs(readers) do\n  get(key)\nend"
            })
    void aLocalThatHidesAnIncludesNameIsRefused(String statement) {
        String message = "A local or a parameter hides get, which is defined in shared";
        String function = "local function run()\n" + statement.indent(2) + "end\n";

        assertThatIllegalArgumentException()
                .isThrownBy(() -> assemble(ONE_LINERS, statement))
                .withMessage(message);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assemble(ONE_LINERS + function, "run()"))
                .withMessage(message);
    }

    @Test
    void aStringOrACommentHidesNothing() {
        String script = "return 'local get' -- for get\n";

        assertThat(assemble(ONE_LINERS, script)).isEqualTo(script);
    }

    /** The script reaches the include twice: by itself, and through another. */
    private static String assemble(String include, String script) {
        Map<String, String> files = Map.of("shared", include, "other", "-- @include shared\n");
        return Assembler.assemble(
                LuaFile.parse("script", "-- @include other\n-- @include shared\n" + script),
                path -> LuaFile.parse(path, files.get(path)));
    }
}
