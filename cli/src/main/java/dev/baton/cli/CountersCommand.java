package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.console.operator.counter.CounterOperations.Counter;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Reads counters. */
@Command(
        name = "counters",
        description = "Lists and shows counters.",
        footer = {"", "Examples:", "  baton counters list --search views", "  baton counters show views"})
final class CountersCommand extends OperatorCommand {
    @Command(description = "Lists the counters with their values.")
    void list(@Mixin CatalogPaging paging) {
        printPage(session -> paging.read(session.operator.counters()::list).map(CountersCommand::counterRow));
    }

    @Command(description = "Shows a counter's value.")
    void show(@Parameters(paramLabel = "NAME") String name) {
        print(session -> Stream.of(counterRow(session.operator.counters().get(name))));
    }

    private static Map<String, Object> counterRow(Counter counter) {
        return row("name", counter.name(), "value", counter.value());
    }
}
