package dev.baton.bench;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Figures, by row and column. */
final class Table {
    final String title;
    final List<Map<String, Object>> rows = new ArrayList<>();
    private final List<String> columns;

    Table(String title, String... columns) {
        this.title = title;
        this.columns = List.of(columns);
    }

    void add(Object... cells) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int i = 0; i < cells.length; i++) {
            row.put(
                    columns.get(i),
                    cells[i] instanceof Double number
                            ? new BigDecimal(new BigDecimal(number, new MathContext(3)).toPlainString())
                            : cells[i]);
        }
        rows.add(row);
    }

    /** Returns it as Markdown, aligned for a terminal. */
    @Override
    public String toString() {
        return "\n" + title + "\n\n" + line(column -> column) + line(column -> "-".repeat(width(column)))
                + rows.stream().map(row -> line(row::get)).collect(joining());
    }

    private String line(Function<String, @Nullable Object> cell) {
        return columns.stream()
                .map(column -> ("%" + (column.equals(columns.get(0)) ? "-" : "") + width(column) + "s")
                        .formatted(cell.apply(column)))
                .collect(joining(" | ", "| ", " |\n"));
    }

    private int width(String column) {
        return rows.stream()
                .mapToInt(row -> String.valueOf(row.get(column)).length())
                .reduce(column.length(), Math::max);
    }
}
