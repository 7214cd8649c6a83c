package dev.baton.console.page.overview;

import dev.baton.console.html.Link;
import dev.baton.console.web.Routes;

/** The section that spans all families. */
public final class OverviewPages {
    static final Link OVERVIEW = Link.to("");
    static final Link DOCTOR = Link.to("doctor");

    private OverviewPages() {}

    public static void addTo(Routes routes) {
        RecentCheckup checkup = RecentCheckup.onOwnThread();
        routes.section(
                        "Overview",
                        OVERVIEW.path(),
                        visit -> OverviewPage.show(visit, DoctorPage.latest(visit, checkup)))
                .page(DOCTOR.path(), visit -> DoctorPage.show(DoctorPage.latest(visit, checkup)))
                .page("search", SearchPage::show);
    }
}
