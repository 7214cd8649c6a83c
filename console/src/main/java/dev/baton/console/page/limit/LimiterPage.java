package dev.baton.console.page.limit;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.cardWithTools;
import static dev.baton.console.html.Components.columns;
import static dev.baton.console.html.Components.expandable;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Components.tabs;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import dev.baton.console.html.Components.Tab;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.limit.LimitOperations;
import dev.baton.console.operator.limit.LimitUsage;
import dev.baton.console.operator.limit.LimiterSummary;
import dev.baton.console.operator.limit.SubjectReport;
import dev.baton.console.operator.limit.WindowUsage;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.LimiterCatalog.Definition;
import dev.baton.core.store.Listing;
import j2html.tags.DomContent;
import java.util.List;

/** One limiter: its limits, and its subjects. */
final class LimiterPage {
    private static final int DEFINITIONS_SHOWN_AT_FIRST = 4;

    private LimiterPage() {}

    static View show(Visit visit) {
        String name = visit.required(LimitPages.NAME);
        boolean onlyBlocked = visit.optional(LimitPages.ONLY_BLOCKED).isPresent();
        LimiterSummary limiter = visit.operator().limits().limiter(name);
        Listing<SubjectReport> subjects = visit.operator().limits().subjects(name, onlyBlocked, visit.listingQuery());
        return View.titled(name)
                .under(LimitPages.TITLE, LimitPages.LIMITERS)
                .add(
                        limiter.shared().stream()
                                .filter(LimitUsage::isUsedUp)
                                .findFirst()
                                .map(usage -> notice(
                                        Tone.BAD,
                                        "A shared limit is used up",
                                        text("Every subject under " + usage.limit() + " is refused.")))
                                .orElse(NOTHING),
                        columns(lookUp(visit, name), definitions(limiter)),
                        limiter.shared().isEmpty()
                                ? NOTHING
                                : card("Shared by all subjects", LimitComponents.usageTable(limiter.shared())),
                        tabs(List.of(
                                new Tab("Subjects", LimitPages.limiter(name), !onlyBlocked),
                                new Tab("Blocked", LimitPages.blockedSubjects(name), onlyBlocked))),
                        visit.nameFilter(),
                        limiter.definitions().size() > LimitOperations.MOST_DEFINITIONS_IN_A_LIST
                                ? p(muted("This limiter has many sets of limits. Open a subject to see it under each."))
                                : NOTHING,
                        subjectsTable(visit, name, subjects, onlyBlocked),
                        visit.pager(subjects));
    }

    private static DomContent lookUp(Visit visit, String name) {
        return card(
                "Why is a subject refused?",
                visit.filter(
                        LimitPages.anySubject(name),
                        "Look up",
                        Field.text(LimitPages.SUBJECT, "Its whole name", "user:7")),
                p(muted("Shows its usage against each limit and when it can go on, and lets you reset or block it.")));
    }

    private static DomContent definitions(LimiterSummary limiter) {
        List<Definition> all = limiter.definitions();
        int shown = Math.min(all.size(), DEFINITIONS_SHOWN_AT_FIRST);
        return cardWithTools(
                "Limits",
                all.size() > 1 ? muted("Handles of this name use " + Formats.count(all.size(), "set")) : NOTHING,
                LimitComponents.definitionsTable(all.subList(0, shown)),
                shown == all.size()
                        ? NOTHING
                        : expandable(
                                Formats.count(all.size() - shown, "other set"),
                                LimitComponents.definitionsTable(all.subList(shown, all.size()))),
                limiter.mayHaveMoreDefinitions() ? p(muted("Clients may use more than the server keeps.")) : NOTHING);
    }

    private static DomContent subjectsTable(
            Visit visit, String name, Listing<SubjectReport> subjects, boolean onlyBlocked) {
        Table<SubjectReport> table = Table.of(subjects.items(), SubjectReport::subject)
                .column("Subject", report -> link(LimitPages.subject(name, report.subject()), report.subject()))
                .column("State", LimitComponents::verdictBadge)
                .column("Fullest limit", LimiterPage::fullest)
                .column("Can go on", LimiterPage::canGoOn)
                .actions(report -> report.blockedFor().isZero()
                        ? NOTHING
                        : visit.button("Lift block", LimitPages.unblock(name, report.subject())));
        if (!subjects.isComplete()) {
            table.whenEmpty("No subjects found yet", "To see one at once, look it up by its whole name.");
        } else if (!visit.listingQuery().search().isEmpty()) {
            table.whenEmpty("No subject matches", "A subject is listed only while it has usage or a block.");
        } else if (onlyBlocked) {
            table.whenEmpty("No subject is blocked", "To block one, look it up by its name.");
        } else {
            table.whenEmpty("No subject has usage", "A subject is listed until all its permits have come back.");
        }
        return table.render();
    }

    private static DomContent fullest(SubjectReport report) {
        return report.standings().stream()
                .flatMap(standing -> standing.limits().stream())
                .filter(usage -> !usage.limit().isShared() && usage.used() > 0)
                .max(comparingDouble(usage ->
                        (double) usage.used() / Math.max(1, usage.limit().capacity())))
                .map(LimitComponents::barWithFigures)
                .or(() -> report.unexplained().stream()
                        .filter(usage -> !usage.window().isShared())
                        .max(comparingLong(WindowUsage::used))
                        .map(usage -> twoLines(
                                text(LimitComponents.used(usage) + " used"), text(LimitComponents.window(usage)))))
                .orElse(muted("no usage"));
    }

    private static DomContent canGoOn(SubjectReport report) {
        return switch (report.verdict()) {
            case ALLOWED -> muted("now");
            case UNKNOWN -> muted("not known");
            case BLOCKED, REFUSED, DEPENDS ->
                report.canGoOnAfter()
                        .map(wait -> each(
                                LimitComponents.after(wait),
                                report.mayGoOnSooner() ? muted(" at the latest") : NOTHING))
                        .orElse(text("not under a limit of zero"));
        };
    }
}
