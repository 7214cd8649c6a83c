package dev.baton.cli;

import static dev.baton.cli.Output.row;
import static java.util.stream.Collectors.joining;

import dev.baton.console.operator.limit.LimitUsage;
import dev.baton.console.operator.limit.LimiterSummary;
import dev.baton.console.operator.limit.Standing;
import dev.baton.console.operator.limit.SubjectReport;
import dev.baton.console.operator.limit.WindowUsage;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.LimiterCatalog.Definition;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What {@code baton limits} prints. A figure that is not known is left out. */
final class LimitRows {
    private static final String NOT_KNOWN = "not known";

    private LimitRows() {}

    static Map<String, Object> usageRow(Catalog.Usage usage) {
        return row(
                "name", usage.limiter(),
                "subject", usage.subject(),
                "window", usage.window().toString(),
                "shared", usage.window().isShared());
    }

    /** Returns a row for each definition, or one for a limiter that has none. */
    static List<Map<String, Object>> definitionRows(LimiterSummary limiter) {
        if (limiter.definitions().isEmpty()) {
            return List.of(row("name", limiter.name(), "limits", "not published"));
        }
        return limiter.definitions().stream()
                .map(definition -> definitionRow(limiter, definition))
                .toList();
    }

    private static Map<String, Object> definitionRow(LimiterSummary limiter, Definition definition) {
        Map<String, Object> row = row(
                "name", limiter.name(),
                "limits", definition.limits().stream().map(Limit::toString).collect(joining(", ")),
                "lastUsed", definition.lastUsed());
        limiter.shared().stream()
                .filter(usage -> definition.limits().contains(usage.limit()))
                .mapToLong(LimitUsage::remaining)
                .min()
                .ifPresent(least -> row.put("sharedRemaining", least));
        return row;
    }

    static Map<String, Object> subjectRow(SubjectReport report) {
        Map<String, Object> row = row("subject", report.subject());
        row.putAll(verdict(report));
        row.put(
                "usage",
                Stream.concat(
                                report.standings().stream()
                                        .flatMap(standing -> standing.limits().stream())
                                        .map(usage -> usage.used() + " of " + usage.limit()),
                                report.unexplained().stream()
                                        .map(usage -> (usage.isUpperBound() ? "up to " : "") + usage.used() + " in "
                                                + usage.window().describe()))
                        .distinct()
                        .collect(joining(", ")));
        return row;
    }

    /** Returns a row for each limit and for each unexplained usage, and at least one. Each repeats the verdict. */
    static List<Map<String, Object>> limitRows(SubjectReport report) {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (int index = 0; index < report.standings().size(); index++) {
            String source = source(report, index);
            report.standings().get(index).limits().forEach(usage -> rows.add(limitRow(usage, source)));
        }
        report.unexplained().forEach(usage -> rows.add(unexplainedRow(usage)));
        if (rows.isEmpty()) {
            rows.add(row("limit", NOT_KNOWN));
        }
        rows.forEach(row -> row.putAll(verdict(report)));
        return rows;
    }

    private static String source(SubjectReport report, int index) {
        Standing standing = report.standings().get(index);
        if (standing.lastUsed().isEmpty()) {
            return standing.contradictsPublished() ? "given, not matching" : "given";
        }
        return report.standings().size() == 1 ? "published" : "published set " + (index + 1);
    }

    private static Map<String, Object> limitRow(LimitUsage usage, String source) {
        return row(
                "limit", usage.limit().toString(),
                "source", source,
                "used", usage.used(),
                "remaining", usage.remaining(),
                "resetAfterMs", usage.resetAfter().toMillis());
    }

    private static Map<String, Object> unexplainedRow(WindowUsage usage) {
        return row(
                "limit",
                NOT_KNOWN,
                "source",
                "stored as " + usage.window().describe(),
                usage.isUpperBound() ? "usedAtMost" : "used",
                usage.used(),
                "resetAfterMs",
                usage.resetAfter().toMillis());
    }

    private static Map<String, Object> verdict(SubjectReport report) {
        Map<String, Object> cells = row(
                "blockedForMs", report.blockedFor().toMillis(),
                "verdict", report.verdict().name().toLowerCase(Locale.ROOT));
        if (report.verdict() != SubjectReport.Verdict.UNKNOWN) {
            report.canGoOnAfter().map(Duration::toMillis).ifPresent(millis -> cells.put("canGoOnInMs", millis));
        }
        return cells;
    }
}
