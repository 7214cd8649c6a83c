package dev.baton.cli;

import static dev.baton.cli.Output.row;

import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Reads counters. */
@Command(
        name = "counters",
        description = "Lists and shows counters.",
        footer = {"", "Example:", "  baton counters show views"})
final class CountersCommand extends OperatorCommand {
    @Command(description = "Lists the counters with their values.")
    void list() {
        print(session -> session.objects("counter").map(key -> value(session, key.name())));
    }

    @Command(description = "Shows a counter's value.")
    void show(@Parameters(paramLabel = "NAME") String name) {
        print(session -> Stream.of(value(session, name)));
    }

    private static Map<String, Object> value(Session session, String name) {
        return row("name", name, "value", session.baton.counter(name).get());
    }
}
