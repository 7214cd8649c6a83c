package dev.baton.lua;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The Lua files of this module. An assembled script has no comments, so rewording one does not change its digest.
 *
 * <p>A Cluster node that is giving a slot away starts a script if it has all its keys, and then aborts it, half done,
 * when it touches one that it has emptied. So the client adds a last key that never exists, for which the node turns the
 * call away whole. A script that never touches a key after emptying it needs no such key, and says so with the line
 * {@code -- @runs-while-migrating}.
 */
final class Sources {
    private static final String RUNS_WHILE_MIGRATING = "-- @runs-while-migrating";
    private static final String DROP_ABSENT_KEY = "KEYS[#KEYS] = nil\n";
    private static final Map<String, LuaFile> FILES = new ConcurrentHashMap<>();

    /** Each of an application's scripts asks for the same envelope. */
    private static final Map<String, String> ASSEMBLED = new ConcurrentHashMap<>();

    private Sources() {}

    static String assemble(String operation) {
        return ASSEMBLED.computeIfAbsent(
                operation,
                absent -> (takesAbsentKey(operation) ? DROP_ABSENT_KEY : "")
                        + Assembler.assemble(file(operation), Sources::file));
    }

    static boolean takesAbsentKey(String operation) {
        return read(operation).lines().noneMatch(RUNS_WHILE_MIGRATING::equals);
    }

    static LuaFile file(String path) {
        return FILES.computeIfAbsent(path, absent -> LuaFile.parse(path, read(path)));
    }

    private static String read(String path) {
        String name = path + ".lua";
        try (InputStream in = requireNonNull(Sources.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
