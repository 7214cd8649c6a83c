package dev.baton.console.web;

import static j2html.TagCreator.tag;

import j2html.tags.DomContent;
import java.util.Map;

/** The small drawing beside each entry of the menu. */
final class MenuIcons {
    /** SVG paths in a square of 16 units, by the title of their section. */
    private static final Map<String, String> OUTLINES = Map.of(
            "Overview", "M1.5 8.5h3l2-5.5 3 10 2-4.5h3",
            "Queues", "M2 5.5 8 2l6 3.5L8 9zM2 8.2l6 3.5 6-3.5M2 10.9l6 3.5 6-3.5",
            "Locks", "M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7M8 10v1",
            "Fleet", "M2 2.5h12V7H2zM2 9h12v4.5H2zM4.5 4.8h.1M4.5 11.2h.1",
            "Limits", "M2.8 12.5a6.2 6.2 0 1 1 10.4 0M8 9.5l2.8-3.3",
            "Counters", "M6.5 2 5 14M11 2 9.5 14M2.5 5.7H14M2 10.3h11.5",
            "Stock", "M2.5 4.7 8 1.8l5.5 2.9v6.6L8 14.2l-5.5-2.9zM2.5 4.7 8 7.7l5.5-3M8 7.7v6.5",
            "Ledgers", "M3 2h10v12H3zM5.8 5.2h4.4M5.8 8h4.4M5.8 10.8h2.2");

    private static final String PLAIN_SQUARE = "M3 3h10v10H3z";

    private MenuIcons() {}

    static DomContent of(String title) {
        return tag("svg")
                .attr("viewBox", "0 0 16 16")
                .attr("aria-hidden", "true")
                .with(tag("path").attr("d", OUTLINES.getOrDefault(title, PLAIN_SQUARE)));
    }
}
