package dev.baton.cli;

import static dev.baton.cli.Output.row;

import com.google.common.collect.Maps;
import dev.baton.Baton;
import dev.baton.DataLoss;
import dev.baton.console.operator.Refusal;
import dev.baton.script.Scripts;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Manages Baton's scripts on every primary. */
@Command(
        name = "scripts",
        description = "Manages scripts on every primary.",
        footer = {"", "Examples:", "  baton scripts show lock/acquire", "  baton scripts kill --yes"})
final class ScriptsCommand extends OperatorCommand {
    @Command(description = "Lists Baton's scripts. It needs no server.")
    void list() {
        print(entries().stream()
                .map(script -> row("name", script.name(), "version", script.version(), "digest", script.digest()))
                .toList());
    }

    @Command(description = "Prints a script as the server gets it. It needs no server.")
    void show(@Parameters(paramLabel = "NAME") String name) {
        String source = entries().stream()
                .filter(script -> script.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("There is no script \"" + name + "\". See baton scripts list"))
                .source();
        spec.commandLine()
                .getOut()
                .append(json ? Output.json(List.of(row("name", name, "source", source))) : source)
                .flush();
    }

    @Command(description = "Puts Baton's scripts into each cache.")
    void load() {
        print(session -> {
            session.baton.scripts().preload();
            return cached(session);
        });
    }

    @Command(description = "Shows which of Baton's scripts each cache lacks.")
    void exists() {
        print(ScriptsCommand::cached);
    }

    @Command(description = "Empties each cache, of other programs' scripts too.")
    void flush(@Mixin Consent consent) {
        consent.require("Remove every program's scripts from every primary?");
        print(session -> {
            session.baton.scripts().flush();
            return cached(session);
        });
    }

    @Command(description = "Stops the script that keeps a primary busy, unless it has written.")
    void kill(@Mixin Consent consent) {
        consent.require("Stop the running script on every primary?");
        try (Session session = new Session(this, true, DataLoss.values())) {
            print(session.baton.scripts().kill().stream()
                    .map(node -> row("killedOn", node))
                    .toList());
        }
    }

    @Command(description = "Loads Baton's scripts as a Redis Functions library.")
    void deploy() {
        print(session -> Stream.of(row("library", session.baton.scripts().deployFunctions())));
    }

    private static Stream<Map<String, Object>> cached(Session session) {
        return session.baton.scripts().exists().entrySet().stream()
                .map(node -> row(
                        "node",
                        node.getKey(),
                        "cached",
                        Collections.frequency(node.getValue().values(), true),
                        "missing",
                        List.copyOf(Maps.filterValues(node.getValue(), present -> !present)
                                .keySet())));
    }

    static List<Scripts.Entry> entries() {
        try (Baton offline =
                Baton.builder().uri("embedded:").backend("embedded").connect()) {
            return offline.scripts().list();
        }
    }
}
