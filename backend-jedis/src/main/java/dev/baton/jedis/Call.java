package dev.baton.jedis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.args.Rawable;

/**
 * One script call on its way to one server.
 *
 * @param bytes at least its size on the wire
 * @param asking whether ASKING goes before it
 */
record Call(
        CommandArguments command, long bytes, int redirects, boolean asking, CompletableFuture<List<Object>> reply) {
    private static final int FRAMING_BYTES = 16;

    static Call of(Command name, String script, List<byte[]> keys, List<byte[]> args) {
        CommandArguments command = new CommandArguments(name)
                .add(uncopied(script.getBytes(US_ASCII)))
                .add(keys.size());
        keys.forEach(key -> command.add(uncopied(key)));
        args.forEach(arg -> command.add(uncopied(arg)));
        long bytes = 0;
        for (Rawable part : command) {
            bytes += part.getRaw().length + FRAMING_BYTES;
        }
        return new Call(command, bytes, 0, false, new CompletableFuture<>());
    }

    private static Rawable uncopied(byte[] bytes) {
        return () -> bytes;
    }

    Call redirected(boolean asking) {
        return new Call(command, bytes, redirects + 1, asking, reply);
    }

    void fail(Throwable failure) {
        reply.completeExceptionally(failure);
    }
}
