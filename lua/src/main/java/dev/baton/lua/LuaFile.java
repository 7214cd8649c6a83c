package dev.baton.lua;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Lua file, split into its top-level statements, without comments. It relies on layout and not on Lua's grammar: a
 * statement starts in the first column, and the lines inside it are indented.
 *
 * @param includes what its lines {@code -- @include path} name
 * @param constants the value of each {@code local UPPER_CASE = number or string}
 * @param statements all the others, each ending in a line break
 * @param seldom the indexes of the statements that follow a line {@code -- @seldom}
 */
record LuaFile(
        String path,
        List<String> includes,
        Map<String, String> constants,
        List<String> statements,
        Set<Integer> seldom) {
    /** A name, or something in which letters are not one: a string, a comment or a field. */
    static final Pattern TOKEN =
            Pattern.compile("'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|--.*|\\.\\.|[.:]?\\w+");

    private static final Pattern NAME = Pattern.compile("\\w+");
    private static final String INCLUDE = "-- @include ";
    private static final String SELDOM = "-- @seldom";
    private static final Pattern CONSTANT = Pattern.compile("local ([A-Z][A-Z_]*) = (-?\\d+(?:e\\d+)?|'[^']*')");
    private static final Pattern CONTINUATION = Pattern.compile("[ })]|(?:end|else|elseif|then|until)\\b");

    /** A function, or a constant that is a table of numbers. */
    private static final Pattern DEFINITION =
            Pattern.compile("local (?:function (\\w+)\\(.*\nend|([A-Z][A-Z_]*) = \\{[-\\d, ]*})\n", Pattern.DOTALL);

    /** The names after {@code local} or {@code for}, or a function's name and its parameters. */
    private static final Pattern DECLARATION =
            Pattern.compile("\\b(?:(?:local )?function ?(\\w*\\([\\w, ]*)|(?:local|for) (\\w+(?:, \\w+)*))");

    /** Returns the names of the functions, locals and parameters that a statement declares, in order. */
    static List<String> namesDeclaredBy(String statement) {
        String code = TOKEN.matcher(statement)
                .replaceAll(token -> NAME.matcher(token.group()).matches() ? "$0" : "");
        return DECLARATION
                .matcher(code)
                .results()
                .flatMap(names ->
                        Stream.of(names.group(names.group(1) == null ? 2 : 1).split("\\W+")))
                .toList();
    }

    static LuaFile parse(String path, String text) {
        List<String> includes = new ArrayList<>();
        Map<String, String> constants = new LinkedHashMap<>();
        List<StringBuilder> statements = new ArrayList<>();
        Set<Integer> seldom = new HashSet<>();
        for (String line : text.lines().toList()) {
            String code = line.strip();
            Matcher constant = CONSTANT.matcher(line);
            if (code.startsWith(INCLUDE)) {
                includes.add(code.substring(INCLUDE.length()));
            } else if (line.equals(SELDOM)) {
                seldom.add(statements.size());
            } else if (constant.matches()) {
                if (constants.put(constant.group(1), constant.group(2)) != null) {
                    throw new IllegalArgumentException(path + " defines " + constant.group(1) + " twice");
                }
            } else if (!code.isEmpty() && !code.startsWith("--")) {
                if (statements.isEmpty() || !CONTINUATION.matcher(line).lookingAt()) {
                    statements.add(new StringBuilder());
                }
                statements.get(statements.size() - 1).append(line).append('\n');
            }
        }
        return new LuaFile(
                path,
                includes,
                constants,
                statements.stream().map(StringBuilder::toString).toList(),
                seldom);
    }

    /**
     * Returns the name that a statement of an include defines.
     *
     * @throws IllegalArgumentException if it is not a definition, and so could do something by being included
     */
    String nameDefinedBy(String statement) {
        Matcher definition = DEFINITION.matcher(statement);
        if (!definition.matches()) {
            throw new IllegalArgumentException(
                    "An include may only define functions and constants, but " + path + " has: " + statement.strip());
        }
        return definition.group(definition.group(1) == null ? 2 : 1);
    }
}
