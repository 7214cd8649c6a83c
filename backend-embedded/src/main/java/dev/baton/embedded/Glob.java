package dev.baton.embedded;

import static java.util.stream.Collectors.joining;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The patterns of {@code KEYS} and {@code SCAN}: {@code *}, {@code ?}, {@code [a-c]}, {@code [^a]} and escapes. */
final class Glob {
    private static final Pattern PART = Pattern.compile("(?s)\\[\\^?(?:\\\\.|[^\\]\\\\])+]|\\\\?.");
    private static final Pattern CLASS_ITEM = Pattern.compile("(?s)\\\\?(.)(?:-(.))?");

    private Glob() {}

    static Predicate<String> matcher(String glob) {
        String regex =
                PART.matcher(glob).results().map(part -> regex(part.group())).collect(joining());
        return Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate();
    }

    private static String regex(String part) {
        if (part.equals("*")) {
            return ".*";
        } else if (part.equals("?")) {
            return ".";
        } else if (part.length() == 1 || part.startsWith("\\")) {
            return literal(part.charAt(part.length() - 1));
        }
        String opening = part.startsWith("[^") && part.length() > "[^]".length() ? "[^" : "[";
        return CLASS_ITEM
                .matcher(part.substring(opening.length(), part.length() - 1))
                .results()
                .map(item -> {
                    char from = item.group(1).charAt(0);
                    char to = item.group(2) == null ? from : item.group(2).charAt(0);
                    return literal(Math.min(from, to)) + "-" + literal(Math.max(from, to));
                })
                .collect(joining("", opening, "]"));
    }

    private static String literal(int character) {
        return "\\x{" + Integer.toHexString(character) + "}";
    }
}
