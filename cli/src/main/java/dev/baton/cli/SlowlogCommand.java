package dev.baton.cli;

import com.google.common.base.Preconditions;
import dev.baton.console.operator.doctor.Node;
import dev.baton.lua.Script;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reads the servers' slow logs. */
@Command(
        name = "slowlog",
        description = "Shows Baton's slow calls by operation, the slowest first.",
        footer = {
            "",
            "The server's slowlog-log-slower-than says what is slow.",
            "",
            "Example:",
            "  baton slowlog --max 5"
        })
final class SlowlogCommand extends OperatorCommand implements Runnable {
    @Option(names = "--max", paramLabel = "N", description = "How many to show. Default: 20.")
    int max = 20;

    private record Entry(String node, Instant time, long micros, List<String> words) {}

    @Override
    public void run() {
        Preconditions.checkArgument(max > 0, "--max must be at least 1");
        print(session -> {
            return session.primaries().stream()
                    .flatMap(node -> node.command("SLOWLOG", "GET", "100000").stream()
                            .map(item -> (List<?>) item)
                            .map(item -> new Entry(
                                    node.name(),
                                    Instant.ofEpochSecond((Long) item.get(1)),
                                    (Long) item.get(2),
                                    ((List<?>) item.get(3))
                                            .stream().map(Node::asText).toList())))
                    .filter(entry -> entry.words.size() > 3
                            && entry.words.get(0).matches("(?i)EVAL|EVALSHA|FCALL")
                            && session.catalog.owns(entry.words.get(3)))
                    .sorted(Comparator.comparingLong(Entry::micros).reversed())
                    .limit(max)
                    .map(entry -> Output.row(
                            "node",
                            entry.node,
                            "time",
                            entry.time,
                            "micros",
                            entry.micros,
                            "operation",
                            operation(entry.words.get(1)),
                            "key",
                            entry.words.get(3)));
        });
    }

    /** Another release's digest stays as it is. */
    private static String operation(String word) {
        return Script.calledBy(word).map(Script::operation).orElse(word);
    }
}
