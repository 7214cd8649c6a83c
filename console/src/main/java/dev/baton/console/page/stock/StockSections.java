package dev.baton.console.page.stock;

import dev.baton.console.web.Routes;

/** The sections "Stock" and "Ledgers". */
public final class StockSections {
    private StockSections() {}

    public static void addTo(Routes routes) {
        InventoryPages.SHARED
                .addSectionTo(routes)
                .page("inventory", InventoryPages::items)
                .page("inventory-reservations", InventoryPages::reservations)
                .page("inventory-journal", InventoryPages::journal)
                .page("item", ItemPages::reservations)
                .page("item-history", ItemPages::history)
                .page("order", OrderPage::show)
                .action("item-adjust", StockActions::adjust)
                .action("item-count", StockActions::count)
                .action("item-retire", StockActions::retire)
                .action("item-clear-cap", StockActions::clearCap)
                .action("order-cancel", StockActions::cancel)
                .action("order-extend", StockActions::extend)
                .action("order-refund", StockActions::refund)
                .action("order-refund-part", StockActions::refundPart);
        LedgerPages.SHARED
                .addSectionTo(routes)
                .page("ledger", LedgerPages::accounts)
                .page("ledger-holds", LedgerPages::holds)
                .page("ledger-journal", LedgerPages::journal)
                .page("account", AccountPages::statement)
                .page("account-holds", AccountPages::holds)
                .page("movement", MovementPage::show)
                .action("hold-release", MovementPage::askToRelease);
    }
}
