package dev.baton.cli;

import static java.util.stream.Collectors.joining;

import dev.baton.DataLoss;
import dev.baton.console.operator.doctor.Checkup;
import dev.baton.console.operator.doctor.Finding.Status;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints what the doctor finds. */
@Command(
        name = "doctor",
        description = "Checks each node, and exits with 1 if a promise is at risk or writes are refused.",
        footer = {"", "Example:", "  baton doctor --strict --uri redis-cluster://10.0.0.1:6379"})
final class DoctorCommand extends OperatorCommand implements Callable<Integer> {
    @Option(names = "--strict", description = "Exit with 1 too if a check could not be made.")
    boolean strict;

    @Override
    public Integer call() {
        Checkup checkup;
        // A server that other clients refuse, or that refuses them, is just the one to examine.
        try (Session session = new Session(this, true, DataLoss.values())) {
            checkup = session.operator.checkup();
        }
        print(checkup.results().stream().map(DoctorCommand::row).toList());
        if (!json) {
            spec.commandLine()
                    .getOut()
                    .append('\n')
                    .append(summary(checkup))
                    .append('\n')
                    .flush();
        }
        boolean hasFailed = !checkup.with(Status.RISK).isEmpty()
                || (strict && !checkup.with(Status.UNKNOWN).isEmpty());
        return hasFailed ? BatonCommand.FAILED : 0;
    }

    private static Map<String, Object> row(Checkup.Result result) {
        String status = result.finding().status().name().toLowerCase(Locale.ROOT);
        return Output.row(
                "node",
                result.node(),
                "check",
                result.check(),
                "status",
                status,
                "finding",
                result.finding().text());
    }

    private static String summary(Checkup checkup) {
        String lines = names("At risk", checkup.with(Status.RISK))
                + names("Warnings", checkup.with(Status.WARNING))
                + names("Not verified", checkup.with(Status.UNKNOWN));
        return lines.isEmpty() ? "Every check has passed." : lines.strip();
    }

    private static String names(String heading, List<Checkup.Result> results) {
        return results.isEmpty()
                ? ""
                : results.stream().map(Checkup.Result::check).distinct().collect(joining(", ", heading + ": ", ".\n"));
    }
}
