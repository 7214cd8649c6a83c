package dev.baton.console.page.limit;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.cardWithTools;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.Refusal;
import dev.baton.console.operator.limit.LimitOperations;
import dev.baton.console.operator.limit.Standing;
import dev.baton.console.operator.limit.SubjectReport;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.limit.Limit;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;

/** One subject: whether it is refused, by what, and until when. */
final class SubjectPage {
    private static final String GIVEN_LIMITS = "limits";
    private static final int MOST_LIMITS_NAMED = 3;

    private SubjectPage() {}

    static View show(Visit visit) {
        String name = visit.required(LimitPages.NAME);
        String subject = visit.required(LimitPages.SUBJECT);
        LimitOperations limits = visit.operator().limits();
        Optional<String> given = visit.optional(GIVEN_LIMITS);
        SubjectReport report;
        DomContent objection = NOTHING;
        try {
            report = given.isPresent()
                    ? limits.subject(name, subject, parse(given.get()), false)
                    : limits.subject(name, subject, false);
        } catch (Refusal | IllegalArgumentException e) {
            report = limits.subject(name, subject, false);
            objection = notice(Tone.WARNING, "The limits that you gave are not used", text(e.getMessage()));
        }

        View view = View.titled(subject)
                .under(LimitPages.TITLE, LimitPages.LIMITERS)
                .under(name, LimitPages.limiter(name))
                .badges(LimitComponents.verdictBadge(report))
                .buttons(
                        report.blockedFor().isZero()
                                ? visit.button("Block", LimitPages.block(name, subject))
                                : visit.button("Lift block", LimitPages.unblock(name, subject)),
                        report.hasAnythingStored()
                                ? visit.dangerButton("Reset", LimitPages.reset(name, subject))
                                : NOTHING)
                .add(objection, answer(report));
        for (int index = 0; index < report.standings().size(); index++) {
            view.add(standing(report, index));
        }
        return view.add(unexplained(visit, report, given.isPresent()), otherDefinitions(report), remarks(report));
    }

    private static List<Limit> parse(String limits) {
        return Splitter.on(',')
                .trimResults()
                .splitToStream(limits)
                .map(Limit::parse)
                .toList();
    }

    private static DomContent answer(SubjectReport report) {
        String usedUp = report.refusingLimits().stream()
                .map(usage -> usage.limit().toString())
                .distinct()
                .limit(MOST_LIMITS_NAMED)
                .collect(joining(", "));
        return switch (report.verdict()) {
            case BLOCKED ->
                notice(
                        Tone.BAD,
                        "Blocked for another " + Formats.duration(report.blockedFor()),
                        text("Every request is refused, whatever the limits have left. "),
                        usedUp.isEmpty() ? NOTHING : each(text("Also used up: " + usedUp + ". "), canGoOn(report)));
            case REFUSED -> notice(Tone.BAD, "Refused: " + usedUp + " is used up", canGoOn(report));
            case DEPENDS ->
                notice(
                        Tone.WARNING,
                        "Refused if " + usedUp + " is its limit",
                        text("Handles of this limiter have different limits, and the server does not record which of"
                                + " them this subject's requests go through. "),
                        canGoOn(report));
            case ALLOWED ->
                notice(
                        Tone.GOOD,
                        "Not refused now",
                        text(
                                report.hasUsage()
                                        ? "Each limit has room. A request for more than remains is still refused."
                                        : "It has no usage. If you expected some, check how the application spells its name."));
            case UNKNOWN ->
                notice(
                        Tone.INFO,
                        report.unexplained().isEmpty() ? "No usage and no limits found" : "A limit is not known",
                        text(
                                report.unexplained().isEmpty()
                                        ? "It is not blocked either. Check the names of the limiter and the subject."
                                        : "It has usage under a limit that is not shown here, which may refuse it."));
        };
    }

    private static DomContent canGoOn(SubjectReport report) {
        return report.canGoOnAfter()
                .map(wait -> each(
                        text("It can go on "),
                        LimitComponents.after(wait),
                        text(report.mayGoOnSooner() ? " at the latest." : ".")))
                .orElse(text("A limit of zero never allows a request."));
    }

    private static DomContent standing(SubjectReport report, int index) {
        Standing standing = report.standings().get(index);
        int count = report.standings().size();
        DomContent origin = standing.lastUsed()
                .<DomContent>map(time ->
                        span(text("Last used "), LimitComponents.lastUsed(time)).withClass("muted"))
                .orElse(
                        standing.contradictsPublished()
                                ? badge(Tone.WARNING, "Not matching the published limits")
                                : muted("As you gave them"));
        return cardWithTools(
                count == 1 ? "Limits" : "Limits, set " + (index + 1) + " of " + count,
                origin,
                LimitComponents.usageTable(standing.limits()));
    }

    private static DomContent unexplained(Visit visit, SubjectReport report, boolean hasGivenLimits) {
        DomContent form = visit.filter(
                "Compare", Field.text(GIVEN_LIMITS, "The application's limits", "100/s, 5000 per 1h sliding"));
        if (report.unexplained().isEmpty()) {
            return hasGivenLimits ? form : NOTHING;
        }
        return card(
                "Usage without a known limit",
                Table.of(report.unexplained(), LimitComponents::window)
                        .text("Counted as", LimitComponents::window)
                        .numeric("Used", usage -> text(LimitComponents.used(usage)))
                        .column("All back", usage -> LimitComponents.after(usage.resetAfter()))
                        .render(),
                p(muted(LimitComponents.WHO_PUBLISHES + " Give them here to see what remains.")),
                form);
    }

    private static DomContent otherDefinitions(SubjectReport report) {
        return report.otherDefinitions().isEmpty()
                ? NOTHING
                : cardWithTools(
                        "Other limits of this limiter",
                        muted("This subject has no usage under them"),
                        LimitComponents.definitionsTable(report.otherDefinitions()));
    }

    private static DomContent remarks(SubjectReport report) {
        return each(
                report.openReservations() == 0
                        ? NOTHING
                        : p(muted("It has " + Formats.count(report.openReservations(), "unsettled reservation")
                                + ". Settling one may raise or lower its usage.")),
                report.isComplete()
                        ? NOTHING
                        : p(
                                muted(
                                        "Still looking through the server's keys for usage under limits that are not published.")));
    }
}
