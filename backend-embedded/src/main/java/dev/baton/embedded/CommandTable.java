package dev.baton.embedded;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The commands on data, by name, each with the number of arguments that it takes. */
final class CommandTable {
    /** Runs one command, and returns a reply that {@link Protocol} knows. */
    interface Handler {
        @Nullable
        Object run(Store store, Arguments args);
    }

    /** Runs one command on the collection whose key is its first argument. */
    interface CollectionHandler<C> {
        @Nullable
        Object run(C collection, Arguments args);
    }

    private record Command(int fewest, int most, Handler handler) {}

    static final CommandTable ALL = new CommandTable();

    private final Map<String, Command> commands = new HashMap<>();

    private CommandTable() {
        KeyCommands.addTo(this);
        StringCommands.addTo(this);
        HashCommands.addTo(this);
        ListCommands.addTo(this);
        SetCommands.addTo(this);
        SortedSetCommands.addTo(this);
    }

    void exactly(int arguments, String name, Handler handler) {
        commands.put(name, new Command(arguments, arguments, handler));
    }

    void atLeast(int arguments, String name, Handler handler) {
        commands.put(name, new Command(arguments, Integer.MAX_VALUE, handler));
    }

    @Nullable
    Object run(Store store, String name, List<String> args) {
        Command command = commands.get(name);
        if (command == null) {
            throw Commands.lacks(name);
        } else if (args.size() < command.fewest || args.size() > command.most) {
            throw Commands.wrongNumberOfArguments();
        }
        return command.handler.run(store, new Arguments(name, args));
    }
}
