package dev.baton.console.page.overview;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.cardWithTools;
import static dev.baton.console.html.Components.facts;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.a;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import dev.baton.ConnectionState;
import dev.baton.console.html.Components;
import dev.baton.console.html.Components.Fact;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.Overview;
import dev.baton.console.operator.Overview.Item;
import dev.baton.console.operator.Survey;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.client.Diagnostics;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;

/** The first page: what needs attention, each family's totals, the connection, and what the doctor has found. */
final class OverviewPage {
    /** So that the totals stay in sight on a bad day. A link leads to the rest. */
    private static final int ITEMS_AT_FIRST = 8;

    private static final int MOST_ITEMS = 500;
    private static final String ALL_ITEMS = "all";

    private OverviewPage() {}

    static View show(Visit visit, RecentCheckup.Latest doctor) {
        ConnectionState connection = visit.operator().baton().state();
        Overview overview = isUnreachable(connection)
                ? Overview.UNREAD
                : visit.shared("all", Overview.class, () -> Overview.read(visit.operator()), Overview::isSettled);
        List<Item> items = overview.attention(connection, doctor.checkup());
        return View.titled("Overview")
                .add(
                        isUnreachable(connection)
                                ? notice(
                                        Tone.BAD,
                                        "The server is unavailable",
                                        text(
                                                "Nothing can be read from it. This page comes back by itself when it does."))
                                : NOTHING,
                        overview.isNothingStored() ? nothingStored(visit) : NOTHING,
                        items.isEmpty() ? allClear(overview) : attention(visit, items),
                        overview.hasSeenAllKeys()
                                ? NOTHING
                                : notice(
                                        Tone.INFO,
                                        "Still looking through the server's keys",
                                        text("More may appear here in a moment.")),
                        div(
                                        overview.surveys().isEmpty() ? NOTHING : totals(visit, overview),
                                        div(connection(visit, connection), DoctorPage.summary(doctor)))
                                .withClass("overview"));
    }

    /** A server that only refuses writes is down too, and can still be read. */
    private static boolean isUnreachable(ConnectionState connection) {
        return connection.status() == ConnectionState.Status.DOWN
                && connection.problems().stream()
                        .allMatch(problem -> problem.reason() == ConnectionState.Reason.UNAVAILABLE);
    }

    /** A console that looks in the wrong place must not pass for one that finds all well. */
    private static DomContent nothingStored(Visit visit) {
        String prefix = new Diagnostics(visit.operator().baton()).keyPrefix();
        return notice(
                Tone.INFO,
                "Nothing is stored under the key prefix \"" + Formats.visible(prefix) + "\"",
                text("If you expect something, check that the server, database and prefix are the application's."));
    }

    private static DomContent allClear(Overview overview) {
        if (overview.isNothingStored()) {
            return NOTHING;
        }
        return overview.isComplete()
                ? notice(
                        Tone.GOOD,
                        "Nothing needs attention",
                        text("Whatever is stuck, dead, paused or blocked shows up here."))
                : notice(Tone.GOOD, "Nothing needs attention among the objects that were looked at");
    }

    private static DomContent attention(Visit visit, List<Item> items) {
        boolean wantsAll = visit.optional(ALL_ITEMS).isPresent();
        List<Item> shown =
                items.stream().limit(wantsAll ? MOST_ITEMS : ITEMS_AT_FIRST).toList();
        DomContent rest = muted("The first " + shown.size() + " of " + Formats.number(items.size()));
        DomContent showAll =
                a("Show all").withHref(visit.here().with(ALL_ITEMS, "yes").href());
        return cardWithTools(
                "Needs attention",
                shown.size() == items.size() ? NOTHING : each(rest, wantsAll ? NOTHING : showAll),
                Table.of(shown, item -> String.join(" ", item.source(), item.topic(), item.name()))
                        .column(
                                "Where",
                                item -> div(urgency(item), div(where(visit, item)))
                                        .withClass("attention"))
                        .column(
                                "What",
                                item -> twoLines(
                                        text(Formats.sentence(item.topic())),
                                        text(Formats.sentence(Formats.visible(item.text())))))
                        .render());
    }

    private static DomContent urgency(Item item) {
        return switch (item.severity()) {
            case CRITICAL -> badge(Tone.BAD, "Critical");
            case WARNING -> badge(Tone.WARNING, "Warning");
            case NOTICE -> badge(Tone.INFO, "Notice");
        };
    }

    private static DomContent where(Visit visit, Item item) {
        if (item.name().isEmpty()) {
            return text(Formats.sentence(item.source()));
        }
        Optional<Link> page = item.source().equals("doctor")
                ? Optional.of(OverviewPages.DOCTOR)
                : item.concern().flatMap(visit.routes()::linkTo);
        return twoLines(
                page.map(target -> link(target, item.name())).orElse(Formats.name(item.name())), text(item.source()));
    }

    private static DomContent totals(Visit visit, Overview overview) {
        return card(
                "Totals",
                dl(each(overview.surveys().entrySet(), survey -> totalsOf(visit, survey.getKey(), survey.getValue())))
                        .withClass("totals"));
    }

    private static DomContent totalsOf(Visit visit, String title, Survey survey) {
        DomContent family = visit.routes()
                .linkToSection(title)
                .<DomContent>map(section -> a(title).withHref(section.href()))
                .orElse(text(title));
        List<Tile> figures = survey.figures().stream()
                .map(figure -> Tile.of(figure.label(), figure.value()))
                .toList();
        return div(dt(survey.isComplete() ? family : twoLines(family, text("not all counted"))), dd(Tile.row(figures)));
    }

    private static DomContent connection(Visit visit, ConnectionState connection) {
        Diagnostics client = new Diagnostics(visit.operator().baton());
        return card(
                "Connection",
                facts(List.of(
                        new Fact("State", Components.connectionBadge(connection.status())),
                        new Fact("Server", Formats.name(client.server())),
                        new Fact("Key prefix", Formats.name(client.keyPrefix())))));
    }
}
