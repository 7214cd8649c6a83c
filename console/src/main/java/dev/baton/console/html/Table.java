package dev.baton.console.html;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import j2html.TagCreator;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Builds a table. At a phone's width each row becomes a block of labelled lines, under its first column.
 *
 * @param <T> what a row shows
 */
public final class Table<T> {
    private record Column<T>(String heading, String styleClass, Function<? super T, DomContent> cell) {}

    private final List<T> rows;
    private final Function<? super T, String> key;
    private final List<Column<T>> columns = new ArrayList<>();
    private List<DomContent> selectionButtons = List.of();
    private DomContent whenEmpty = Components.empty("Nothing here", "");

    private Table(List<T> rows, Function<? super T, String> key) {
        this.rows = rows;
        this.key = key;
    }

    /**
     * Starts a table.
     *
     * @param key tells a row from the others, so that focus and selection stay with it while the page refreshes
     */
    public static <T> Table<T> of(List<T> rows, Function<? super T, String> key) {
        return new Table<>(rows, key);
    }

    public Table<T> column(String heading, Function<? super T, DomContent> cell) {
        return add(heading, "", cell);
    }

    public Table<T> text(String heading, Function<? super T, String> cell) {
        return column(heading, row -> TagCreator.text(cell.apply(row)));
    }

    /** Adds a column of numbers, aligned to the right, in which zeros are faint. */
    public Table<T> number(String heading, ToLongFunction<? super T> cell) {
        return numeric(heading, row -> {
            long value = cell.applyAsLong(row);
            return value == 0 ? Components.muted("0") : TagCreator.text(Formats.number(value));
        });
    }

    /** Adds a column that is aligned as numbers are. */
    public Table<T> numeric(String heading, Function<? super T, DomContent> cell) {
        return add(heading, "numeric", cell);
    }

    /** Adds a column with no heading, for a row's buttons. */
    public Table<T> actions(Function<? super T, DomContent> buttons) {
        return add("", "row-actions", buttons);
    }

    /**
     * Lets the user tick rows, and gives their keys to one of these buttons. With no buttons, as in a read-only console,
     * it does nothing. A page may have one such table.
     */
    public Table<T> selectable(List<DomContent> buttons) {
        selectionButtons = buttons.stream()
                .filter(button -> !button.equals(Components.NOTHING))
                .toList();
        return this;
    }

    public Table<T> whenEmpty(String headline, String hint) {
        whenEmpty = Components.empty(headline, hint);
        return this;
    }

    public DomContent render() {
        if (rows.isEmpty()) {
            return whenEmpty;
        }
        DomContent headings =
                tr(isSelectable() ? th().withClass("select") : Components.NOTHING, each(columns, Table::heading));
        return div(
                        isSelectable() ? ActionForm.selectionBar(selectionButtons) : Components.NOTHING,
                        div(table(thead(headings), tbody(each(rows, this::row))))
                                .withClass("table-scroll"))
                .withClass("table");
    }

    private static DomContent heading(Column<?> column) {
        return th(column.heading.isEmpty() ? span("Actions").withClass("unseen") : TagCreator.text(column.heading))
                .attr("scope", "col")
                .withCondClass(!column.styleClass.isEmpty(), column.styleClass);
    }

    private DomContent row(T row) {
        String rowKey = key.apply(row);
        return tr(
                        isSelectable() ? td(ActionForm.checkbox(rowKey)).withClass("select") : Components.NOTHING,
                        each(
                                columns,
                                column -> td(div(column.cell.apply(row)))
                                        .attr("data-label", column.heading)
                                        .withCondClass(!column.styleClass.isEmpty(), column.styleClass)))
                .attr("data-key", Formats.visible(rowKey));
    }

    private boolean isSelectable() {
        return !selectionButtons.isEmpty();
    }

    private Table<T> add(String heading, String styleClass, Function<? super T, DomContent> cell) {
        columns.add(new Column<>(heading, styleClass, cell));
        return this;
    }
}
