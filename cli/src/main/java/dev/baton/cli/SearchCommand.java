package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.DataLoss;
import dev.baton.Page;
import dev.baton.console.operator.Search;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints what the console's search finds. */
@Command(
        name = "search",
        description = "Finds objects of every kind by a part of their name.",
        footer = {"", "Example:", "  baton search mail --kind queue"})
final class SearchCommand extends OperatorCommand implements Runnable {
    @Parameters(paramLabel = "TEXT", arity = "0..1", description = "What the name contains, in either case.")
    String text = "";

    @Option(names = "--kind", paramLabel = "KIND", description = "Only objects of this kind, such as lock or queue.")
    @Nullable
    String kind;

    @Option(names = "--max", paramLabel = "N", description = "The most to show, up to 10,000. Default: 100.")
    int max = 100;

    @Option(names = "--after", paramLabel = "CURSOR", description = "Go on where an earlier run has ended.")
    @Nullable
    String after;

    @Override
    public void run() {
        ListingQuery query = ListingQuery.first(max)
                .containing(text)
                .after(Optional.ofNullable(after))
                .waitingForAll();
        try (Session session = connect(DataLoss.ON_EVICTION)) {
            Listing<ObjectName> found = Search.find(session.operator, Optional.ofNullable(kind), query);
            printPage(Page.of(found.items(), found.next())
                    .map(object -> row("kind", object.kind().word(), "name", object.name())));
        }
    }
}
