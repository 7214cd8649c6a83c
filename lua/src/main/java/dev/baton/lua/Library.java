package dev.baton.lua;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.stream.Stream;

/** All the scripts as one library of Redis Functions. Its content names it, so two releases can share a server. */
public final class Library {
    private static final String NAME = "baton_" + Script.digestOf(functions("")).substring(0, 12);
    private static final Map<Script, String> FUNCTIONS =
            Stream.of(Script.values()).collect(toMap(script -> script, script -> function(NAME, script)));

    private Library() {}

    /** Returns the library's name. */
    public static String name() {
        return NAME;
    }

    /** Returns what {@code FUNCTION LOAD} takes. */
    public static String source() {
        return "#!lua name=" + NAME + "\n" + functions(NAME);
    }

    /** Returns the name of a script's function. */
    public static String function(Script script) {
        return requireNonNull(FUNCTIONS.get(script));
    }

    private static String function(String library, Script script) {
        return library + "_" + script.operation().replace('/', '_');
    }

    private static String functions(String library) {
        return Stream.of(Script.values())
                .map(script ->
                        "redis.register_function{function_name = '%s', flags = {%s}, callback = function(KEYS, ARGV)\n%send}\n"
                                .formatted(
                                        function(library, script),
                                        script.runsWhenFull ? "'allow-oom'" : "",
                                        script.source()))
                .collect(joining());
    }
}
