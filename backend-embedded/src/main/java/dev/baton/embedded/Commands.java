package dev.baton.embedded;

import dev.baton.spi.ServerErrorException;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a script's commands: those about the server here, and those on data through the {@link CommandTable}.
 *
 * @param process the lines of {@code INFO server}, by which clients notice a restart
 */
record Commands(Store store, String process, BiFunction<String, String, Long> publish) {
    /** Returns a reply that {@link Protocol} knows. */
    @Nullable
    Object run(List<String> words) {
        String name = words.get(0).toUpperCase(Locale.ROOT);
        List<String> args = words.subList(1, words.size());
        return switch (name) {
            case "TIME" ->
                List.of(Long.toString(store.micros() / 1_000_000), Long.toString(store.micros() % 1_000_000));
            case "PING" -> args.isEmpty() ? new Protocol.Status("PONG") : args.get(0);
            case "INFO" -> info(String.join(" ", args));
            case "PUBLISH" -> {
                if (args.size() != 2) {
                    throw wrongNumberOfArguments();
                }
                yield publish.apply(args.get(0), args.get(1));
            }
            default -> CommandTable.ALL.run(store, name, args);
        };
    }

    static ServerErrorException error(String text) {
        return new ServerErrorException(text, null);
    }

    static ServerErrorException lacks(String command) {
        return error("ERR The embedded backend lacks the command " + command);
    }

    static ServerErrorException wrongNumberOfArguments() {
        return error("ERR Wrong number of args calling Redis command from script");
    }

    /** This server never evicts and has no replicas. */
    private String info(String section) {
        return switch (section.toLowerCase(Locale.ROOT)) {
            case "server" -> process;
            case "memory" -> "# Memory\r\nmaxmemory:0\r\nmaxmemory_policy:noeviction\r\n";
            case "replication" -> "role:master\r\nconnected_slaves:0\r\n";
            case "cluster" -> "cluster_enabled:0\r\n";
            default -> throw lacks("INFO " + section);
        };
    }
}
