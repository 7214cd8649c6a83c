package dev.baton.console.page.limit;

import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.meter;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.text;
import static java.util.stream.Collectors.joining;

import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.limit.LimitUsage;
import dev.baton.console.operator.limit.SubjectReport;
import dev.baton.console.operator.limit.WindowUsage;
import dev.baton.core.store.LimiterCatalog.Definition;
import dev.baton.limit.Limit;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What the limiters' pages share. */
final class LimitComponents {
    static final String WHO_PUBLISHES = "A client publishes its limits when it uses them, unless it is of version 0.1.";

    private static final double NEARLY_USED_UP = 0.8;

    private LimitComponents() {}

    static String describe(List<Limit> limits) {
        return limits.stream().map(Limit::toString).collect(joining(" · "));
    }

    static DomContent definitionsTable(List<Definition> definitions) {
        return Table.of(definitions, definition -> describe(definition.limits()) + names(definition.limits()))
                .column("Limits", definition -> withNames(definition.limits()))
                .column("Last used", definition -> lastUsed(definition.lastUsed()))
                .whenEmpty("No limits are published", WHO_PUBLISHES + " Usage is shown without them.")
                .render();
    }

    /** A client reports its use about once a minute, so a finer time would mislead. */
    static DomContent lastUsed(Instant reported) {
        return reported.isAfter(Instant.now().minus(Duration.ofMinutes(2))) ? text("just now") : Formats.when(reported);
    }

    static DomContent usageTable(List<LimitUsage> limits) {
        return Table.of(limits, usage -> usage.limit() + usage.limit().name())
                .column("Limit", usage -> withNames(List.of(usage.limit())))
                .column("Usage", LimitComponents::bar)
                .number("Used", LimitUsage::used)
                .number("Remaining", LimitUsage::remaining)
                .column("Next permit", LimitComponents::nextPermit)
                .column("All back", usage -> usage.used() == 0 ? muted("now") : after(usage.resetAfter()))
                .render();
    }

    static DomContent barWithFigures(LimitUsage usage) {
        return twoLines(bar(usage), text(Formats.number(usage.used()) + " of " + usage.limit()));
    }

    static String used(WindowUsage usage) {
        return (usage.isUpperBound() ? "up to " : "") + Formats.number(usage.used());
    }

    static String window(WindowUsage usage) {
        return usage.window().describe();
    }

    static DomContent verdictBadge(SubjectReport report) {
        return switch (report.verdict()) {
            case ALLOWED -> badge(Tone.GOOD, "Allowed");
            case BLOCKED -> badge(Tone.BAD, "Blocked");
            case REFUSED -> badge(Tone.BAD, "Refused");
            case DEPENDS -> badge(Tone.WARNING, "May be refused");
            case UNKNOWN -> badge(Tone.NEUTRAL, "Not known");
        };
    }

    static DomContent after(Duration wait) {
        Instant now = Instant.now();
        return Formats.when(now.plus(wait), now);
    }

    private static DomContent bar(LimitUsage usage) {
        long capacity = usage.limit().capacity();
        Tone tone = usage.used() >= NEARLY_USED_UP * capacity ? Tone.WARNING : Tone.GOOD;
        return meter(usage.isUsedUp() ? Tone.BAD : tone, usage.used(), capacity);
    }

    private static DomContent nextPermit(LimitUsage usage) {
        if (!usage.isUsedUp()) {
            return muted("now");
        }
        return inline(badge(Tone.BAD, "Used up"), usage.allowsNothing() ? text("never") : after(usage.retryAfter()));
    }

    private static DomContent withNames(List<Limit> limits) {
        String names = names(limits);
        return names.isEmpty() ? text(describe(limits)) : twoLines(text(describe(limits)), Formats.name(names));
    }

    /** Returns the names that the application has given, and not those that only repeat a limit. */
    private static String names(List<Limit> limits) {
        return limits.stream()
                .filter(limit ->
                        !limit.name().equals(Limit.parse(limit.toString()).name()))
                .map(Limit::name)
                .collect(joining(" · "));
    }
}
