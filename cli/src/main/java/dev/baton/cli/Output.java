package dev.baton.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.gson.GsonBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Rows as text, in which nothing that was stored can steer a terminal. */
final class Output {
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

    private Output() {}

    /** Returns a row from names and values in turn. */
    static Map<String, Object> row(Object... cells) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int i = 0; i < cells.length; i += 2) {
            row.put((String) cells[i], cells[i + 1] instanceof Instant time ? time.toString() : cells[i + 1]);
        }
        return row;
    }

    static String escape(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    static String json(List<? extends Map<String, ?>> rows) {
        return escape(new GsonBuilder().disableHtmlEscaping().create().toJson(rows)) + "\n";
    }

    static String table(List<? extends Map<String, ?>> rows) {
        if (rows.isEmpty()) {
            return "None.\n";
        }
        List<String> headings =
                rows.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
        List<List<String>> lines = new ArrayList<>(List.of(headings));
        rows.forEach(row -> lines.add(headings.stream()
                .map(heading -> row.containsKey(heading) ? escape(String.valueOf(row.get(heading))) : "-")
                .toList()));
        int[] widths = IntStream.range(0, lines.get(0).size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        return lines.stream()
                .map(line -> IntStream.range(0, widths.length)
                                .mapToObj(column -> Strings.padEnd(line.get(column), widths[column], ' '))
                                .collect(joining("  "))
                                .stripTrailing()
                        + "\n")
                .collect(joining());
    }
}
