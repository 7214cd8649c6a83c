package dev.baton.console.page.overview;

import static dev.baton.console.html.Components.link;

import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.operator.Search;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ObjectName;
import j2html.tags.DomContent;
import java.util.List;
import java.util.stream.Stream;

/** Finds objects of every kind by a part of their name. */
final class SearchPage {
    private SearchPage() {}

    static View show(Visit visit) {
        Listing<ObjectName> found = Search.find(visit.operator(), visit.optional("kind"), visit.listingQuery());
        View view = View.titled("Search")
                .add(
                        visit.filter(
                                "Search",
                                Field.text("q", "Name contains", ""),
                                Field.choice("kind", "Kind", kindChoices())),
                        Table.of(found.items(), object -> object.kind() + " " + object.name())
                                .column("Name", object -> name(visit, object))
                                .text(
                                        "Kind",
                                        object -> Formats.sentence(object.kind().word()))
                                .whenEmpty(
                                        found.isComplete() ? "No object has such a name" : "Nothing found so far",
                                        "To find a message, a subject, an order or an account, open its queue, limiter,"
                                                + " inventory or ledger.")
                                .render(),
                        visit.pager(found));
        found.total().ifPresent(total -> view.describedAs(Formats.count(total, "object")));
        return view;
    }

    private static DomContent name(Visit visit, ObjectName object) {
        return visit.routes()
                .linkTo(object.kind(), object.name())
                .map(page -> link(page, object.name()))
                .orElse(Formats.name(object.name()));
    }

    private static List<Field.Choice> kindChoices() {
        Stream<Field.Choice> kinds = Search.KINDS.stream().map(word -> new Field.Choice(word, Formats.sentence(word)));
        return Stream.concat(Stream.of(new Field.Choice("", "Any")), kinds).toList();
    }
}
