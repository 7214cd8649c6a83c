package dev.baton.bench;

import static com.google.common.base.Verify.verify;

import dev.baton.Baton;
import dev.baton.counter.Journal;
import dev.baton.counter.Ledger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Transfers in one ledger, with and without its journal. Only {@link #transfers} runs in the first release too, so the
 * rest stands in a class that this one loads when it is needed.
 */
final class JournalCost {
    private static final long FUNDS = 1_000_000_000_000L;

    private JournalCost() {}

    /** One thread shows what a lone call costs, and 64 show what a batch does. */
    static Workload workload(int threads) {
        return new Workload("ledger-" + threads, threads, 1, Map.of(), BatonJob.LEDGER, Journaled::onEachDriver);
    }

    /** Each thread pays one shop from an account of its own. */
    static Contender transfers(String name, Baton baton) {
        Ledger ledger = baton.ledger(name);
        ledger.open("shop");
        List<String> buyers = IntStream.range(0, BatonJob.MOST_THREADS)
                .mapToObj(thread -> "buyer:" + thread)
                .toList();
        for (String buyer : buyers) {
            ledger.open(buyer);
            ledger.deposit("funds:" + buyer, buyer, FUNDS);
        }
        AtomicLong ids = new AtomicLong();
        return new Contender(
                name,
                thread -> verify(ledger.transfer("t" + ids.incrementAndGet(), buyers.get(thread), "shop", 1)
                        == Ledger.Outcome.APPLIED),
                done -> verify(ledger.balance("shop").orElseThrow() == done));
    }

    private static final class Journaled {
        /** The warm-up fills the journal, so that each transfer also drops an entry, as in a long-lived ledger. */
        private static final int CAPACITY = 5_000;

        private static final int OPENING_ENTRIES = BatonJob.MOST_THREADS + 1;

        static List<Contender> onEachDriver(Bed bed) {
            return Bed.DRIVERS.stream()
                    .map(driver -> on(bed.baton(driver), driver))
                    .toList();
        }

        private static Contender on(Baton baton, String driver) {
            String name = "j-" + driver;
            Contender plain = transfers(name, baton);
            Journal<?> journal = baton.ledger(name).journal();
            journal.enable(CAPACITY);
            return new Contender("journal on " + driver, plain.job(), done -> {
                plain.check().accept(done);
                verify(journal.status().orElseThrow().end().number() == OPENING_ENTRIES + done);
            });
        }
    }
}
