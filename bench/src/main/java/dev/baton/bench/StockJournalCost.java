package dev.baton.bench;

import static com.google.common.base.Verify.verify;

import dev.baton.Baton;
import dev.baton.counter.Journal;
import java.util.List;
import java.util.Map;

/** Sales of one item, with and without the inventory's journal. */
final class StockJournalCost {
    /** The warm-up fills the journal, so that each sale also drops an entry, as in a long-lived inventory. */
    private static final int CAPACITY = 5_000;

    private static final int OPENING_ENTRIES = 1;

    private StockJournalCost() {}

    /** One thread shows what a lone call costs, and 64 show what a batch does. */
    static Workload workload(int threads) {
        return new Workload(
                "stock-journal-" + threads, threads, 1, Map.of(), BatonJob.STOCK, StockJournalCost::onEachDriver);
    }

    private static List<Contender> onEachDriver(Bed bed) {
        return Bed.DRIVERS.stream().map(driver -> on(bed.baton(driver), driver)).toList();
    }

    private static Contender on(Baton baton, String driver) {
        String name = "j-" + driver;
        Contender plain = BatonJob.STOCK.on(name, () -> baton);
        Journal<?> journal = baton.inventory(name).journal();
        journal.enable(CAPACITY);
        return new Contender("journal on " + driver, plain.job(), done -> {
            plain.check().accept(done);
            verify(journal.status().orElseThrow().end().number() == OPENING_ENTRIES + done);
        });
    }
}
