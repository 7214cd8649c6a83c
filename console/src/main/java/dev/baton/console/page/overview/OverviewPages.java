package dev.baton.console.page.overview;

import dev.baton.console.html.Components;
import dev.baton.console.html.Tone;
import dev.baton.console.web.Routes;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;

/** The section that spans all families. */
public final class OverviewPages {
    private OverviewPages() {}

    public static void addTo(Routes routes) {
        routes.section("Overview", "", OverviewPages::overview);
    }

    private static View overview(Visit visit) {
        return View.titled("Overview")
                .add(Components.notice(
                        Tone.INFO, visit.operator().baton().state().toString()));
    }
}
