package dev.baton.acceptance.script;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;

import dev.baton.Baton;
import dev.baton.script.LuaScript;
import dev.baton.script.ScriptException;
import dev.baton.script.ScriptReply;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import java.util.List;
import java.util.function.Function;

/** A client of a real server and one of an embedded server, to run the same script on. */
final class RedisAndEmbedded implements AutoCloseable {
    static final String FAILED = "the script failed";

    private final Deployment deployment = Deployment.start(STANDALONE);

    final Server server = deployment.primary("any");
    final Baton redis = Baton.connect(deployment.uri() + "?backend=jedis");
    final Baton embedded = Baton.connect("embedded:");

    /** Returns the reply as {@code read} sees it, or {@link #FAILED}. */
    static Object outcome(Baton baton, LuaScript script, Function<ScriptReply, Object> read, Object... args) {
        try {
            return read.apply(baton.scripts().run(script, List.of("key"), args));
        } catch (ScriptException e) {
            return FAILED;
        }
    }

    /** Whether the real server is of the version whose commands and errors the embedded one has. */
    boolean isRedis70() {
        return server.text("INFO", "server").contains("redis_version:7.0.");
    }

    @Override
    public void close() {
        redis.close();
        embedded.close();
        deployment.close();
    }
}
