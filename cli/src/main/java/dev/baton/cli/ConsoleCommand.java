package dev.baton.cli;

import dev.baton.DataLoss;
import dev.baton.console.ConsoleServer;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Serves the console until the process is ended. */
@Command(
        name = "console",
        description = "Serves web pages on which to see and steer locks, limits, stock and queues.",
        sortOptions = false,
        footer = {
            "",
            "Examples:",
            "  baton console",
            "  baton console --bind 0.0.0.0 --password-file /run/secrets/console --read-only"
        })
final class ConsoleCommand extends ServerOptions implements Runnable {
    @Mixin
    ConsoleOptions console = new ConsoleOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public void run() {
        // An outage is when the console is wanted most, so it starts during one too.
        try (Session session = new Session(this, true, DataLoss.ON_EVICTION);
                ConsoleServer server = console.serve(session.operator, "")) {
            PrintWriter out = spec.commandLine().getOut();
            out.println("The console is at " + server.uri() + " until you press Ctrl-C.");
            if (console.isOnNetwork()) {
                out.println("It speaks plain HTTP. Unless you trust the whole network, put a proxy with TLS in front.");
            }
            out.flush();
            Thread.currentThread().join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
