package dev.baton.console.page;

import dev.baton.console.page.counter.CounterPages;
import dev.baton.console.page.limit.LimitPages;
import dev.baton.console.page.lock.LockSections;
import dev.baton.console.page.overview.OverviewPages;
import dev.baton.console.page.queue.QueuePages;
import dev.baton.console.page.stock.StockSections;
import dev.baton.console.web.Routes;

/** The console's sections, in the order of its menu. */
public final class Sections {
    private Sections() {}

    public static Routes routes() {
        Routes routes = new Routes();
        OverviewPages.addTo(routes);
        QueuePages.addTo(routes);
        LockSections.addTo(routes);
        LimitPages.addTo(routes);
        CounterPages.addTo(routes);
        StockSections.addTo(routes);
        return routes;
    }
}
