package dev.baton.routing.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.routing.Command;
import dev.baton.spi.MultiSlotCaller;
import java.util.concurrent.CompletableFuture;

/** Tells a server from a proxy that picks a server for each command. See {@link MultiSlotCaller#isDirect}. */
final class ProxyCheck {
    /** A server answers this at once, since it asks for no replica. */
    private static final Command WAIT = Commands.of("WAIT", "0", "1");

    private ProxyCheck() {}

    /**
     * twemproxy closes a connection for a command that it does not know. So the {@code spare} one to the same address is
     * asked first, and is then closed.
     */
    static CompletableFuture<Boolean> isDirect(
            MonitoredConnection shared, CompletableFuture<MonitoredConnection> spare) {
        return spare.thenCompose(trial -> accepts(trial, WAIT)
                        .whenComplete((accepted, failure) -> trial.close())
                        // If the shared connection is gone too, the cause is an outage and not the command.
                        .exceptionallyCompose(
                                lost -> accepts(shared, Commands.PING).thenApply(answered -> false)))
                .thenCompose(accepted -> accepted ? accepts(shared, WAIT) : completedFuture(false));
    }

    /** Its answer is false for an error reply. It fails if there is no reply. */
    private static CompletableFuture<Boolean> accepts(MonitoredConnection connection, Command command) {
        return connection
                .send(command)
                .thenApply(reply -> true)
                .exceptionallyCompose(
                        failure -> Failures.reply(failure).isEmpty() ? failedFuture(failure) : completedFuture(false));
    }
}
