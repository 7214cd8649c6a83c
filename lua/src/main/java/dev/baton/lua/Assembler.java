package dev.baton.lua;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;

/**
 * Joins a script and its includes into the text that the server runs.
 *
 * <p>The server runs that whole text on every call, so it makes each function anew, and a cell for each outer name that
 * a function uses. Six of those cost about as much as a {@code GET}. Therefore:
 *
 * <ul>
 *   <li>A constant is replaced by its value.
 *   <li>A call of an include's {@link OneLiner} is replaced by its body, if the arguments are simple.
 *   <li>Any other function of an include is put just above the first top-level statement that needs it, and left out if none does.
 *       A script that returns early pays nothing for what only its later statements use.
 *   <li>A function below the line {@code -- @seldom} has the functions that it needs inside it, unless they stand above
 *       it already. They are made on its first call, so a run that does not call it pays for one function only.
 * </ul>
 */
final class Assembler {
    /** By their text. Most are in many scripts, and every process assembles all scripts when it starts. */
    private static final Map<String, Definition> DEFINITIONS = new ConcurrentHashMap<>();

    /** A statement of an include. {@code locals} are the names that it declares inside. */
    private record Definition(String name, String text, List<String> locals, Optional<OneLiner> oneLiner) {
        static Definition of(LuaFile include, String statement) {
            return DEFINITIONS.computeIfAbsent(statement, text -> {
                String name = include.nameDefinedBy(text);
                List<String> declared = LuaFile.namesDeclaredBy(text);
                return new Definition(name, text, declared.subList(1, declared.size()), OneLiner.of(text));
            });
        }
    }

    private final Function<String, LuaFile> files;
    private final Set<String> included = new HashSet<>();
    private final Map<String, String> pathsByName = new HashMap<>();
    private final Map<String, String> constants = new HashMap<>();
    private final Map<String, Definition> unwrittenDefinitions = new HashMap<>();
    private final Map<String, OneLiner> oneLiners = new HashMap<>();
    private final Set<String> seldomCalled = new HashSet<>();
    private final StringBuilder text = new StringBuilder();

    private Assembler(Function<String, LuaFile> files) {
        this.files = files;
    }

    /**
     * @param files gives an include by its path
     * @throws IllegalArgumentException if an include does more than define, or a name is defined twice or hidden
     */
    static String assemble(LuaFile script, Function<String, LuaFile> files) {
        Assembler assembler = new Assembler(files);
        assembler.load(script);
        for (String statement : script.statements()) {
            assembler.refuseHiding(LuaFile.namesDeclaredBy(statement));
            assembler.write(statement);
        }
        return assembler.text.toString();
    }

    /** Learns a file's constants, and all that its includes define. */
    private void load(LuaFile file) {
        file.constants().forEach((name, value) -> {
            declare(name, file);
            // Without the brackets, -NAME would start a comment.
            constants.put(name, value.startsWith("-") ? "(" + value + ")" : value);
        });
        for (String path : file.includes()) {
            if (included.add(path)) {
                LuaFile include = files.apply(path);
                load(include);
                for (String statement : include.statements()) {
                    Definition definition = Definition.of(include, statement);
                    declare(definition.name(), include);
                    unwrittenDefinitions.put(definition.name(), definition);
                    definition.oneLiner().ifPresent(function -> oneLiners.put(definition.name(), function));
                }
                for (int index : include.seldom()) {
                    seldomCalled.add(include.nameDefinedBy(include.statements().get(index)));
                }
            }
        }
    }

    private void declare(String name, LuaFile file) {
        String earlier = pathsByName.put(name, file.path());
        if (earlier != null) {
            throw new IllegalArgumentException(name + " is defined in " + earlier + " and again in " + file.path());
        }
    }

    /** Names are replaced without regard to scope, so a call of such a local would run the include's code. */
    private void refuseHiding(List<String> locals) {
        for (String name : locals) {
            if (pathsByName.containsKey(name)) {
                throw new IllegalArgumentException(
                        "A local or a parameter hides " + name + ", which is defined in " + pathsByName.get(name));
            }
        }
    }

    private void writeDefinition(Definition definition) {
        refuseHiding(definition.locals());
        if (seldomCalled.contains(definition.name())) {
            writeWithItsNeedsInside(definition.name(), definition.text());
        } else {
            write(definition.text());
        }
    }

    /** Writes a function that, when first called, defines what it needs and replaces itself with its real body. */
    private void writeWithItsNeedsInside(String name, String definition) {
        Map<String, Definition> unwrittenOutside = new HashMap<>(unwrittenDefinitions);
        text.append("local function ").append(name).append("(...)\n");
        write(name + " = function" + definition.substring(definition.indexOf('(')));
        text.append("return ").append(name).append("(...)\nend\n");
        unwrittenDefinitions.putAll(unwrittenOutside);
    }

    /** Writes a statement, after the definitions that it needs. */
    private void write(String statement) {
        String resolved = resolve(statement);
        text.append(resolved);
    }

    /** Returns code with its constants and one-liners filled in, and writes the other definitions that it needs. */
    private String resolve(String code) {
        StringBuilder resolved = new StringBuilder();
        Matcher token = LuaFile.TOKEN.matcher(code);
        int done = 0;
        while (token.find(done)) {
            String name = token.group();
            resolved.append(code, done, token.start());
            Optional<OneLiner.Inlined> inlined =
                    Optional.ofNullable(oneLiners.get(name)).flatMap(function -> function.inline(code, token));
            if (inlined.isPresent()) {
                resolved.append(resolve(inlined.get().text()));
                done = inlined.get().end();
            } else {
                Optional.ofNullable(unwrittenDefinitions.remove(name)).ifPresent(this::writeDefinition);
                resolved.append(constants.getOrDefault(name, name));
                done = token.end();
            }
        }
        return resolved.append(code, done, code.length()).toString();
    }
}
