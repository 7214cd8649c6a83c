package dev.baton.routing.internal;

import dev.baton.routing.Command;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Knows which server owns a key. */
interface Routes {
    CompletableFuture<Node> primary(byte[] key);

    /** Opens the first connection, to a data node or to a server that says where those are. */
    default CompletableFuture<?> connect() {
        return primaries();
    }

    default CompletableFuture<List<Node>> primaries() {
        return primary(new byte[0]).thenApply(List::of);
    }

    /** Returns the number of the open connection that carries the calls on every key, if there is one. */
    default OptionalLong connectionNumber() {
        CompletableFuture<Node> primary = primary(new byte[0]);
        return primary.isDone() && !primary.isCompletedExceptionally()
                ? primary.join().connectionNumber()
                : OptionalLong.empty();
    }

    /** Has {@code sender} take a command to the key's primary. */
    default CompletableFuture<List<Object>> send(byte[] key, Command command, Sender sender) {
        return primary(key).thenCompose(node -> sender.send(node, command));
    }

    /** Returns how many replicas the sentinels could promote, if there are sentinels. */
    default CompletableFuture<Optional<Integer>> candidates() {
        return CompletableFuture.completedFuture(Optional.empty());
    }

    /** A way to send a command to one server. */
    interface Sender {
        CompletableFuture<List<Object>> send(Node node, Command command);
    }
}
