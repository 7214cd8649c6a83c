package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.BatonException;
import dev.baton.ConfigurationException;
import dev.baton.Durations;
import dev.baton.console.operator.Refusal;
import dev.baton.limit.Limit;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code baton} command. */
@Command(
        name = "baton",
        description = "Locks, rate limiters, counters and queues on Redis or Valkey.",
        subcommands = {
            ConsoleCommand.class,
            OverviewCommand.class,
            SearchCommand.class,
            DoctorCommand.class,
            LocksCommand.class,
            LatchesCommand.class,
            FleetCommand.class,
            LimitsCommand.class,
            CountersCommand.class,
            StockCommand.class,
            LedgersCommand.class,
            QueuesCommand.class,
            LockCommand.class,
            ScriptsCommand.class,
            SlowlogCommand.class,
            DemoCommand.class,
            TckCommand.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done.",
            "1:A check failed, what was named is not there, or a question was answered with no.",
            "2:A mistake in the arguments, the URI or the credentials.",
            "69:The server is unavailable, or refused the call.",
            "74:lock: the lease was lost.",
            "75:lock: the wait ran out.",
            "127:lock: the command cannot be started."
        },
        footer = {
            "",
            "Examples:",
            "  export BATON_URI=redis://:password@localhost:6379",
            "  baton console",
            "  baton doctor",
            "  baton queues dead mail --json",
            "  baton lock nightly --wait 10s -- ./backup.sh"
        })
public final class BatonCommand {
    static final int FAILED = 1;
    static final int MISTAKE = 2;
    static final int UNAVAILABLE = 69;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private BatonCommand() {}

    /** Runs a command, and exits with its code. */
    public static void main(String[] args) {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
        // The console's log of changes says when each was made.
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.dev.baton.console", "info");
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.showDateTime", "true");
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
        System.exit(
                commandLine().setOut(new PrintWriter(System.out, true, UTF_8)).execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new BatonCommand())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, text -> convert(Durations::parse, text))
                .registerConverter(Limit.class, text -> convert(Limit::parse, text))
                .setExecutionStrategy(parsed -> {
                    try {
                        parsed.originalArgs().forEach(argument -> Locales.requireDecoded("An argument", argument));
                    } catch (IllegalArgumentException e) {
                        throw new CommandLine.ExecutionException(
                                parsed.commandSpec().commandLine(), e.getMessage(), e);
                    }
                    return new CommandLine.RunLast().execute(parsed);
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    int code;
                    if (failure instanceof ConfigurationException || failure instanceof IllegalArgumentException) {
                        code = MISTAKE;
                    } else if (failure instanceof BatonException) {
                        code = UNAVAILABLE;
                    } else if (failure instanceof Refusal) {
                        code = FAILED;
                    } else {
                        throw failure;
                    }
                    command.getErr().println("baton: " + Output.escape(String.valueOf(failure.getMessage())));
                    return code;
                });
    }

    private static <T> T convert(Function<String, T> parser, String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }
}
