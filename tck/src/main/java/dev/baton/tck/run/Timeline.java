package dev.baton.tck.run;

import dev.baton.tck.stage.Violation.Span;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** Draws a history with a row for each call. Starts and ends are evenly spaced, since their order is what matters. */
final class Timeline {
    private Timeline() {}

    static String draw(List<Span> history) {
        if (history.isEmpty()) {
            return "";
        }
        long[] moments = history.stream()
                .flatMapToLong(span -> LongStream.of(span.start(), span.end()))
                .distinct()
                .sorted()
                .toArray();
        StringBuilder html = new StringBuilder("<div class=history><table>");
        for (Span span :
                history.stream().sorted(Comparator.comparingLong(Span::start)).toList()) {
            boolean unknown = span.end() == Long.MAX_VALUE;
            int from = Arrays.binarySearch(moments, span.start());
            int to = Arrays.binarySearch(moments, span.end());
            html.append(String.format(
                    Locale.ROOT,
                    "<tr class=\"%s %s\"><td>%s<td>%s%s<td>%.1f – %s ms<td class=track><i style=\"left:%.2f%%;width:%.2f%%\"></i>%n",
                    span.offending() ? "offending" : "",
                    unknown ? "unknown" : "",
                    Report.escape(span.lane()),
                    span.offending() ? "✗ " : "",
                    Report.escape(span.label()),
                    (span.start() - moments[0]) / 1e6,
                    unknown ? "?" : String.format(Locale.ROOT, "%.1f", (span.end() - moments[0]) / 1e6),
                    100.0 * from / moments.length,
                    100.0 * (to - from) / moments.length));
        }
        return html
                + "</table></div><p class=legend>Time runs to the right, in order and not to scale. ✗ marks the calls"
                + " that break the rule. A bar that fades is a call whose outcome is unknown.</p>";
    }
}
