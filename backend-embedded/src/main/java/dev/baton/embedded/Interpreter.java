package dev.baton.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.baton.ConfigurationException;
import dev.baton.spi.ServerErrorException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import party.iroiro.luajava.JFunction;
import party.iroiro.luajava.Lua;
import party.iroiro.luajava.LuaException;
import party.iroiro.luajava.lua51.Lua51;

/**
 * Real Lua 5.1, set up as Redis has it by {@code host.lua}. Strings here hold one byte in each character. luajava
 * cannot push a byte string, so values may enter Lua as a chunk of source that returns them.
 */
final class Interpreter {
    /** The bytes that luajava passes on as they are. */
    private static final CharMatcher PLAIN = CharMatcher.inRange((char) 1, (char) 127);

    private final Lua lua = new Lua51();
    private final Set<String> compiled = new HashSet<>();
    private ByteBuffer chunk = ByteBuffer.allocateDirect(4096);
    private @Nullable Commands commands;

    private Interpreter() throws IOException {
        List.of("string", "table", "math").forEach(lua::openLibrary);
        lua.push((JFunction) this::command);
        lua.setGlobal("command");
        lua.push((JFunction) Interpreter::sha1);
        lua.setGlobal("sha1hex");
        for (String file : List.of("cjson.lua", "cmsgpack.lua", "host.lua")) {
            execute(lua, Resources.toString(requireNonNull(Interpreter.class.getResource(file)), ISO_8859_1));
        }
        lua.setTop(0);
    }

    static Interpreter open() {
        try {
            return new Interpreter();
        } catch (IOException | LinkageError e) {
            throw new ConfigurationException(
                    "The embedded backend cannot load Lua's native library, which needs Linux with glibc, macOS or"
                            + " Windows, and lua51-platform and gdx-jnigen-loader on the class path and not the module path. Elsewhere, run a"
                            + " server and use baton-backend-jedis, -lettuce or -redisson. The cause: " + e,
                    e);
        }
    }

    List<Object> run(String digest, String source, List<byte[]> keys, List<byte[]> args, Commands server) {
        commands = server;
        try {
            String unlessCompiled = compiled.contains(digest) ? "" : new String(source.getBytes(UTF_8), ISO_8859_1);
            List<Object> call = List.of(digest, unlessCompiled, texts(keys), texts(args));
            execute(lua, literal(call, new StringBuilder("return run(")).append(')'));
            compiled.add(digest);
            if (!lua.isTable(-1)) {
                throw Commands.error(requireNonNull(lua.toString(-1)));
            }
            List<Object> reply = new ArrayList<>();
            for (int i = 1, size = lua.rawLength(-1); i <= size; i++) {
                lua.rawGetI(-1, i);
                reply.add(lua.type(-1) == Lua.LuaType.NUMBER ? (Object) (long) lua.toNumber(-1) : bytes(lua, -1));
                lua.pop(1);
            }
            return reply;
        } catch (LuaException e) {
            throw Commands.error("ERR " + e.getMessage());
        } finally {
            lua.setTop(0);
        }
    }

    void close() {
        lua.close();
    }

    /** Answers {@code redis.call}. It gets the version of the protocol, and then the words, which are strings by now. */
    private int command(Lua state) {
        Protocol protocol = state.toNumber(1) == 3 ? Protocol.RESP3 : Protocol.RESP2;
        List<String> words = new ArrayList<>();
        for (int i = 2, count = state.getTop(); i <= count; i++) {
            words.add(new String(bytes(state, i), ISO_8859_1));
        }
        Object reply;
        try {
            reply = protocol.toLua(requireNonNull(commands).run(words));
        } catch (ServerErrorException e) {
            reply = Map.of("err", String.valueOf(e.getMessage()));
        }
        push(state, reply);
        return 1;
    }

    @SuppressWarnings("deprecation") // Guava warns against SHA-1, which is what the script asks for.
    private static int sha1(Lua state) {
        state.push(Hashing.sha1().hashBytes(bytes(state, 1)).toString());
        return 1;
    }

    /** Compiling a chunk takes longer than most commands do, so the usual replies go without. */
    private void push(Lua state, @Nullable Object value) {
        if (value instanceof Number number) {
            state.push((Number) number.doubleValue());
        } else if (value instanceof String text && PLAIN.matchesAllOf(text)) {
            state.push(text);
        } else if (value instanceof Boolean flag) {
            state.push(flag.booleanValue());
        } else {
            execute(state, literal(value, new StringBuilder("return ")));
        }
    }

    private void execute(Lua state, CharSequence source) {
        if (chunk.capacity() < source.length()) {
            chunk = ByteBuffer.allocateDirect(2 * source.length());
        }
        state.load(
                chunk.clear().put(source.toString().getBytes(ISO_8859_1)).flip().slice(), "=embedded");
        state.pCall(0, 1);
    }

    private static StringBuilder literal(@Nullable Object value, StringBuilder out) {
        if (value instanceof String text) {
            out.append('"');
            for (int i = 0; i < text.length(); i++) {
                char next = text.charAt(i);
                switch (next) {
                    case '"', '\\' -> out.append('\\').append(next);
                    case '\n' -> out.append("\\n");
                    case '\r' -> out.append("\\r");
                    default -> out.append(next);
                }
            }
            return out.append('"');
        } else if (value instanceof List<?> items) {
            out.append('{');
            items.forEach(item -> literal(item, out).append(','));
            return out.append('}');
        } else if (value instanceof Map<?, ?> fields) {
            out.append('{');
            fields.forEach((name, field) -> {
                literal(name, out.append('[')).append("]=");
                literal(field, out).append(',');
            });
            return out.append('}');
        } else if (value instanceof Double number && number.isInfinite()) {
            return out.append(number > 0 ? "math.huge" : "-math.huge");
        }
        return out.append(value == null ? "nil" : value);
    }

    private static List<String> texts(List<byte[]> values) {
        return Lists.transform(values, bytes -> new String(bytes, ISO_8859_1));
    }

    private static byte[] bytes(Lua state, int index) {
        byte[] bytes = new byte[state.rawLength(index)];
        if (bytes.length > 0) {
            requireNonNull(state.toDirectBuffer(index)).get(bytes);
        }
        return bytes;
    }
}
