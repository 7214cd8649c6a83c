package dev.baton.routing;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Knows which server owns a key. */
@FunctionalInterface
interface Routes {
    CompletableFuture<Node> primary(byte[] key);

    default CompletableFuture<List<Object>> send(byte[] key, Command command) {
        return primary(key).thenCompose(node -> node.send(command));
    }
}
