package dev.baton.cli;

import dev.baton.BatonException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** {@code baton}. It exits with 0 on success, 1 on a failure, and 2 on a mistake in the command line. */
@Command(
        name = "baton",
        description = "Locks, rate limiters, counters and queues on Redis or Valkey.",
        subcommands = {DemoCommand.class, TckCommand.class})
public final class BatonCommand {
    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private BatonCommand() {}

    /** Runs the command, and exits with its status. */
    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new BatonCommand())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof BatonException || failure instanceof IllegalArgumentException)) {
                        throw failure;
                    }
                    command.getErr().println("baton: " + failure.getMessage());
                    return 1;
                });
    }
}
