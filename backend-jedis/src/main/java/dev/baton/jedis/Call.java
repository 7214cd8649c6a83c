package dev.baton.jedis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.Protocol.Command;

/**
 * One script call on its way to one server.
 *
 * @param asking whether ASKING goes before it
 */
record Call(Command command, List<byte[]> words, int redirects, boolean asking, CompletableFuture<List<Object>> reply) {
    static Call of(Command command, String script, List<byte[]> keys, List<byte[]> args) {
        List<byte[]> words = new ArrayList<>(2 + keys.size() + args.size());
        words.add(script.getBytes(US_ASCII));
        words.add(Protocol.toByteArray(keys.size()));
        words.addAll(keys);
        words.addAll(args);
        return new Call(command, words, 0, false, new CompletableFuture<>());
    }

    Call redirected(boolean asking) {
        return new Call(command, words, redirects + 1, asking, reply);
    }

    void fail(Throwable failure) {
        reply.completeExceptionally(failure);
    }
}
