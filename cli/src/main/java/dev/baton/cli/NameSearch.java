package dev.baton.cli;

import picocli.CommandLine.Option;

/** The option of a command that lists things by name. */
final class NameSearch {
    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "Only those whose names contain this, in either case.")
    String text = "";
}
