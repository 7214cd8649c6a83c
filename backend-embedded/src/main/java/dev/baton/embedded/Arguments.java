package dev.baton.embedded;

import dev.baton.spi.ServerErrorException;
import java.util.List;
import java.util.Locale;

/** The words of a command behind its name, read from left to right. */
final class Arguments {
    private final String command;
    private final List<String> words;
    private int position;

    Arguments(String command, List<String> words) {
        this.command = command;
        this.words = words;
    }

    static ServerErrorException syntaxError() {
        return Commands.error("ERR syntax error");
    }

    /** Returns the command's name as Redis's errors spell it. */
    String command() {
        return command.toLowerCase(Locale.ROOT);
    }

    boolean hasNext() {
        return position < words.size();
    }

    String next() {
        if (!hasNext()) {
            throw syntaxError();
        }
        return words.get(position++);
    }

    String nextOption() {
        return next().toUpperCase(Locale.ROOT);
    }

    String peekOption() {
        return words.get(position).toUpperCase(Locale.ROOT);
    }

    long nextInteger() {
        return Numbers.parseInteger(next());
    }

    /** Reads how many items to pop. */
    long nextCount() {
        Long count = Numbers.tryParseInteger(next());
        if (count == null || count < 0) {
            throw Commands.error("ERR value is out of range, must be positive");
        }
        return count;
    }

    /** Moves past the next word if it is this option, and returns whether it was. */
    boolean skip(String option) {
        boolean found = hasNext() && words.get(position).equalsIgnoreCase(option);
        position += found ? 1 : 0;
        return found;
    }

    int remaining() {
        return words.size() - position;
    }

    List<String> rest() {
        List<String> rest = words.subList(position, words.size());
        position = words.size();
        return rest;
    }

    ServerErrorException wrongNumber() {
        return Commands.error("ERR wrong number of arguments for '" + command() + "' command");
    }
}
