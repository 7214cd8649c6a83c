package dev.baton.console.page.stock;

import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import com.google.common.base.Ascii;
import dev.baton.Page;
import dev.baton.console.html.Components.Tab;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.counter.JournalEntry;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;

/** The cells and the endings that the tables of inventories and ledgers share. */
final class EntryParts {
    private static final DateTimeFormatter EXACT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private EntryParts() {}

    static String exact(Instant time) {
        return EXACT.format(time);
    }

    static DomContent time(JournalEntry entry) {
        return twoLines(TagCreator.time(exact(entry.time())), Formats.when(entry.time()));
    }

    /** Returns a constant such as {@code ACCOUNT_OPENED} as {@code account opened}. */
    static String words(Enum<?> constant) {
        return Ascii.toLowerCase(constant.name()).replace('_', ' ');
    }

    static String signed(long change) {
        return (change > 0 ? "+" : "") + Formats.number(change);
    }

    /** Returns an amount as an entry has left it, above what the entry added. */
    static DomContent afterChange(long after, long change) {
        return change == 0 ? muted(Formats.number(after)) : twoLines(text(Formats.number(after)), text(signed(change)));
    }

    static Tab tab(Visit visit, String label, Link target) {
        return new Tab(label, target, target.path().equals(visit.here().path()));
    }

    /** Returns parts with commas between them. */
    static DomContent listed(Stream<DomContent> parts) {
        return each(parts.flatMap(part -> Stream.of(text(", "), part)).skip(1));
    }

    /**
     * Adds a search's table and pager to a view. One with no rows says that there are none only if it has looked at all. One
     * that ran out of time is too costly to repeat every few seconds, so it does not refresh itself.
     */
    static View addResults(View view, Visit visit, Page<?> page, Table<?> table, String none, String hint) {
        if (page.next().isPresent()) {
            table.whenEmpty("Nothing found so far", "The next page goes on looking.");
        } else if (visit.cursor().isPresent()) {
            table.whenEmpty("No more", "");
        } else {
            table.whenEmpty(none, hint);
        }
        boolean ranOutOfTime = page.next().isPresent() && page.items().size() < Visit.PAGE_SIZE;
        return (ranOutOfTime ? view.withoutRefresh() : view).add(table.render(), visit.pager(page.next()));
    }
}
