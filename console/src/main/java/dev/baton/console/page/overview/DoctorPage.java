package dev.baton.console.page.overview;

import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.cardWithTools;
import static dev.baton.console.html.Components.empty;
import static dev.baton.console.html.Components.facts;
import static dev.baton.console.html.Components.muted;
import static j2html.TagCreator.a;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.baton.console.html.Components.Fact;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.doctor.Checkup;
import dev.baton.console.operator.doctor.Checkup.Result;
import dev.baton.console.operator.doctor.Finding.Status;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** What the doctor has found: in short on the overview, and whole on a page of its own. */
final class DoctorPage {
    private static final List<Status> WORST_FIRST = List.of(Status.RISK, Status.WARNING, Status.UNKNOWN, Status.OK);

    private DoctorPage() {}

    static RecentCheckup.Latest latest(Visit visit, RecentCheckup checkup) {
        return checkup.get(visit.operator().baton().state().status(), visit.operator()::checkup);
    }

    static View show(RecentCheckup.Latest latest) {
        View view = View.titled("Doctor")
                .under("Overview", OverviewPages.OVERVIEW)
                .describedAs(
                        "Whether each server can keep Baton's promises. It checks once a minute, and changes nothing.");
        if (latest.checkup().isEmpty()) {
            return view.add(noFindings(latest));
        }
        Checkup checkup = latest.checkup().get();
        view.buttons(span(muted("Checked "), Formats.when(checkup.time())))
                .add(Tile.row(WORST_FIRST.stream()
                        .map(status -> tile(status, checkup.with(status).size()))
                        .toList()));
        checkup.results().stream()
                .collect(groupingBy(Result::node, LinkedHashMap::new, toList()))
                .forEach((node, results) ->
                        view.add(card(node.equals("all") ? "All nodes together" : node, table(results))));
        return view;
    }

    static DomContent summary(RecentCheckup.Latest latest) {
        return cardWithTools(
                "Doctor",
                a("All findings").withHref(OverviewPages.DOCTOR.href()),
                latest.checkup().map(DoctorPage::checksByStatus).orElse(noFindings(latest)));
    }

    private static DomContent checksByStatus(Checkup checkup) {
        List<Fact> lines = new ArrayList<>();
        for (Status status : WORST_FIRST) {
            List<Result> results = checkup.with(status);
            String checks = status == Status.OK
                    ? Formats.count(results.size(), "check")
                    : results.stream().map(Result::check).distinct().collect(joining(", "));
            if (!results.isEmpty()) {
                lines.add(new Fact(
                        label(status),
                        status == Status.OK
                                ? text(checks)
                                : span(checks).withClass(tone(status).on("toned"))));
            }
        }
        lines.add(new Fact("Checked", Formats.when(checkup.time())));
        return facts(lines);
    }

    private static DomContent noFindings(RecentCheckup.Latest latest) {
        return latest.failure()
                .map(why -> empty("The checks could not be made", Formats.visible(why)))
                .orElse(empty("Checking…", "The findings appear here in a moment."));
    }

    private static Tile tile(Status status, int checks) {
        return Tile.of(label(status), checks).withTone(checks == 0 ? Tone.NEUTRAL : tone(status));
    }

    private static DomContent table(List<Result> results) {
        List<Result> sorted = results.stream()
                .sorted(comparing(result -> WORST_FIRST.indexOf(result.finding().status())))
                .toList();
        return Table.of(sorted, Result::check)
                .column("Check", result -> Formats.name(Formats.sentence(result.check())))
                .column(
                        "Status",
                        result -> badge(
                                tone(result.finding().status()),
                                label(result.finding().status())))
                .text("Finding", result -> Formats.visible(result.finding().text()))
                .render();
    }

    private static String label(Status status) {
        return switch (status) {
            case OK -> "Passed";
            case WARNING -> "Warning";
            case RISK -> "At risk";
            case UNKNOWN -> "Not verified";
        };
    }

    private static Tone tone(Status status) {
        return switch (status) {
            case OK -> Tone.GOOD;
            case WARNING -> Tone.WARNING;
            case RISK -> Tone.BAD;
            case UNKNOWN -> Tone.NEUTRAL;
        };
    }
}
