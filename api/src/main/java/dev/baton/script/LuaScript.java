package dev.baton.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.internal.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** One of the application's scripts. Immutable, and meant to be kept in a constant. */
public final class LuaScript {
    private final String name;
    private final String version;
    private final String source;
    private final boolean atMostOnce;

    private LuaScript(String name, String version, String source, boolean atMostOnce) {
        this.name = name;
        this.version = version;
        this.source = source;
        this.atMostOnce = atMostOnce;
    }

    /** Returns a script as {@code EVAL} takes it, but with no {@code #!} line. Errors call it by its name. */
    public static LuaScript of(String name, String source) {
        Checks.utf8("source", source);
        String plain = source.startsWith("\uFEFF") ? source.substring(1) : source;
        if (plain.startsWith("#!")) {
            throw new IllegalArgumentException("The script " + name
                    + " starts with #!, but Baton runs it inside a script of its own. Remove that line");
        }
        return new LuaScript(Checks.name("script name", name), "1", plain, false);
    }

    /** Reads a script in UTF-8, as {@link Class#getResourceAsStream} finds it. The path is its name. */
    public static LuaScript fromResource(Class<?> owner, String path) {
        try (InputStream in = owner.getResourceAsStream(path)) {
            if (in == null) {
                throw new IllegalArgumentException("There is no resource " + path + " for " + owner.getName()
                        + ". In a module, its package must be open to dev.baton");
            }
            return of(
                    path,
                    UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(in.readAllBytes()))
                            .toString());
        } catch (IOException e) {
            throw new IllegalArgumentException("The resource " + path + " cannot be read as UTF-8: " + e, e);
        }
    }

    /** Returns this script with a version for listings. Default: 1. */
    public LuaScript withVersion(String given) {
        return new LuaScript(name, Checks.name("version", given), source, atMostOnce);
    }

    /**
     * Returns this script with a receipt, so that a call whose reply is lost is sent again, runs once, and gets its
     * first reply.
     */
    public LuaScript atMostOnce() {
        return new LuaScript(name, version, source, true);
    }

    /** Returns the name. */
    public String name() {
        return name;
    }

    /** Returns the version. */
    public String version() {
        return version;
    }

    /** Returns the source. */
    public String source() {
        return source;
    }

    /** Returns whether its calls have receipts. */
    public boolean isAtMostOnce() {
        return atMostOnce;
    }

    @Override
    public String toString() {
        return "script \"" + name + "\"";
    }
}
