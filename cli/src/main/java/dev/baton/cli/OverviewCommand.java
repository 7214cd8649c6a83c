package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.console.operator.Overview;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints what the console's first page shows. */
@Command(
        name = "overview",
        description = "Lists what needs attention, the most urgent first.",
        footer = {"", "Examples:", "  baton overview", "  baton overview --totals --json"})
final class OverviewCommand extends OperatorCommand implements Runnable {
    @Option(names = "--totals", description = "Show each family's totals instead.")
    boolean totals;

    @Override
    public void run() {
        print(session -> {
            Overview overview = Overview.readAfterAllKeys(session.operator);
            overview.surveys().forEach((family, survey) -> {
                if (!survey.isComplete()) {
                    note(family + ": there are too many to look at them all");
                }
            });
            if (overview.isNothingStored()) {
                note("Nothing is stored under the key prefix " + prefix);
            }
            if (totals) {
                overview.failures().forEach((family, why) -> note(family + " cannot be read: " + why));
                return totals(overview);
            }
            return overview.attention(session.baton.state(), Optional.of(session.operator.checkup())).stream()
                    .map(OverviewCommand::attention);
        });
    }

    private static Map<String, Object> attention(Overview.Item item) {
        String severity = item.severity().name().toLowerCase(Locale.ROOT);
        return row(
                "severity",
                severity,
                "source",
                item.source(),
                "name",
                item.name(),
                "topic",
                item.topic(),
                "text",
                item.text());
    }

    private static Stream<Map<String, Object>> totals(Overview overview) {
        return overview.surveys().entrySet().stream()
                .flatMap(survey -> survey.getValue().figures().stream()
                        .map(figure ->
                                row("family", survey.getKey(), "total", figure.label(), "value", figure.value())));
    }
}
