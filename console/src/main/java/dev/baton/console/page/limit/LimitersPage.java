package dev.baton.console.page.limit;

import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.text;
import static java.util.Comparator.comparingLong;

import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.operator.limit.LimitUsage;
import dev.baton.console.operator.limit.LimiterSummary;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.Listing;
import j2html.tags.DomContent;

/** The list of limiters. */
final class LimitersPage {
    private LimitersPage() {}

    static View show(Visit visit) {
        Listing<LimiterSummary> limiters = visit.operator().limits().limiters(visit.listingQuery());
        Table<LimiterSummary> table = Table.of(limiters.items(), LimiterSummary::name)
                .column("Limiter", limiter -> link(LimitPages.limiter(limiter.name()), limiter.name()))
                .column("Limits", LimitersPage::limits)
                .column(
                        "Shared usage",
                        limiter -> limiter.shared().stream()
                                .min(comparingLong(LimitUsage::remaining))
                                .map(LimitComponents::barWithFigures)
                                .orElse(muted("none")))
                .column(
                        "Last used",
                        limiter -> limiter.definitions().stream()
                                .findFirst()
                                .map(newest -> LimitComponents.lastUsed(newest.lastUsed()))
                                .orElse(muted("not known")));
        if (!limiters.isComplete()) {
            table.whenEmpty("No limiters found yet", "The server has many keys.");
        } else if (visit.listingQuery().search().isEmpty()) {
            table.whenEmpty("No limiters", "A limiter appears here once an application has asked it for a permit.");
        } else {
            table.whenEmpty("No limiter matches", "To find a subject, open its limiter first.");
        }
        return View.titled(LimitPages.TITLE)
                .describedAs("Open a limiter to see why a subject is refused, and when it can go on.")
                .add(visit.nameFilter(), table.render(), visit.pager(limiters));
    }

    private static DomContent limits(LimiterSummary limiter) {
        if (limiter.definitions().isEmpty()) {
            return muted("not published");
        }
        DomContent newest =
                text(LimitComponents.describe(limiter.definitions().get(0).limits()));
        int others = limiter.definitions().size() - 1;
        return others == 0 ? newest : twoLines(newest, text("and " + Formats.count(others, "other set")));
    }
}
